//! The labels that contracts give their parties.

use itertools::Itertools;
use serde::Serialize;

use crate::token::Tokens;

/// Labels of one role stand for each other: Supplier, Contractor, Vendor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Supplier,
    Customer,
    Landlord,
    Tenant,
    Licensor,
    Licensee,
    Discloser,
    Recipient,
    Lender,
    Borrower,
    Employee,
    /// Company, Owner, Agency: contracts use these for either side.
    Open,
}

impl Role {
    /// The other side of the bargain.
    pub fn counterpart(self) -> Self {
        match self {
            Self::Supplier | Self::Employee => Self::Customer,
            Self::Customer => Self::Supplier,
            Self::Landlord => Self::Tenant,
            Self::Tenant => Self::Landlord,
            Self::Licensor => Self::Licensee,
            Self::Licensee => Self::Licensor,
            Self::Discloser => Self::Recipient,
            Self::Recipient => Self::Discloser,
            Self::Lender => Self::Borrower,
            Self::Borrower => Self::Lender,
            Self::Open => Self::Open,
        }
    }
}

pub fn read(tokens: &Tokens, at: usize) -> Option<(Role, usize)> {
    let (role, length) = match (tokens.word(at), tokens.word(at + 1)) {
        ("service", "provider") => (Role::Supplier, 2),
        ("procuring", "entity") | ("contracting", "authority") => (Role::Customer, 2),
        ("disclosing", "party") => (Role::Discloser, 2),
        ("receiving", "party") => (Role::Recipient, 2),
        (word, _) => (role_of(word, tokens.capitalised(at))?, 1),
    };
    let prefix = tokens.before(at - usize::from(tokens.before(at) == "-"));
    (prefix != "sub").then_some((role, at + length))
}

fn role_of(word: &str, capitalised: bool) -> Option<Role> {
    Some(match word {
        "supplier" | "contractor" | "vendor" | "seller" | "consultant" | "bidder" | "tenderer" => {
            Role::Supplier
        }
        "customer" | "buyer" | "purchaser" | "client" | "employer" => Role::Customer,
        "landlord" | "lessor" => Role::Landlord,
        "tenant" | "lessee" => Role::Tenant,
        "licensor" => Role::Licensor,
        "licensee" | "licencee" => Role::Licensee,
        "discloser" => Role::Discloser,
        "lender" => Role::Lender,
        "borrower" => Role::Borrower,
        // The rest are everyday words unless they have a capital.
        _ if !capitalised => return None,
        "provider" | "concessionaire" => Role::Supplier,
        "authority" | "principal" | "commonwealth" | "department" | "council" => Role::Customer,
        "recipient" | "grantee" => Role::Recipient,
        "employee" => Role::Employee,
        "company" | "corporation" | "owner" | "agency" | "university" | "institute" => Role::Open,
        _ => return None,
    })
}

/// What an open label means in a clause with these roles: the counterpart of the one known role.
pub fn open_role(roles: impl Iterator<Item = Role>) -> Role {
    let known = roles.filter(|&role| role != Role::Open).all_equal_value();
    known.map_or(Role::Open, Role::counterpart)
}
