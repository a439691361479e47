fn main() -> std::process::ExitCode {
    clausekit_cli::main::<clausekit_cli::tools::vet::Vet>()
}
