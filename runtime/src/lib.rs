//! What is linked into a cartridge: Z80 assembly, and a library in the game language.

use std::collections::BTreeMap;

use msxc_ir::{Effect, Routine, Routines, Type};
use msxc_z80::{Carrier, Error, Signature};

/// Each assembly file's name and text.
pub const ASSEMBLY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/asm.rs"));

/// Each library file's name and text.
pub const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The registers of every routine, by name.
pub type Signatures = BTreeMap<String, Signature>;

pub fn signatures() -> Result<Signatures, Error> {
    let mut all = Signatures::new();
    for (file, text) in ASSEMBLY {
        let found = msxc_z80::signatures(file, text)?.into_iter();
        all.extend(found.map(|signature| (signature.name.as_str().to_owned(), signature)));
    }
    Ok(all)
}

/// The routines as the IR sees them.
pub fn routines(signatures: &Signatures) -> Routines {
    signatures.iter().map(|(name, signature)| (name.clone(), routine(signature))).collect()
}

pub fn routine(signature: &Signature) -> Routine {
    let types = |carriers: &[Carrier]| {
        let type_of = |carrier: &Carrier| match carrier {
            Carrier::Word(_) => Type::Word,
            Carrier::Byte(_) | Carrier::Carry | Carrier::Zero => Type::Byte,
        };
        carriers.iter().map(type_of).collect()
    };
    Routine {
        name: signature.name.as_str().to_owned(),
        parameters: types(&signature.inputs),
        results: types(&signature.outputs),
        effect: match (signature.pure, signature.novideo) {
            (true, _) => Effect::Pure,
            (false, true) => Effect::NoVideo,
            (false, false) => Effect::Any,
        },
        returns: !signature.noreturn,
    }
}
