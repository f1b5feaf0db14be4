//! What is linked into a cartridge: Z80 assembly, and a library in the game language.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use msxc_ir::{Effect, Routine, Routines, Type};
use msxc_source::{FileId, Sources};
use msxc_syntax::ast::Block;
use msxc_z80::{Carrier, Signature};
use rayon::prelude::*;
use serde::Deserialize;

/// Each assembly file's name and text.
pub const ASSEMBLY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/asm.rs"));

fn unpack<T: Deserialize<'static>>(bytes: &'static [u8]) -> T {
    postcard::from_bytes(bytes).expect("the build script wrote it")
}

/// The library's files as the build script parsed them. Their texts are added to `sources`.
pub fn library(sources: &mut Sources) -> &'static [Block] {
    const TEXTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/library.rs"));
    static TREES: OnceLock<Vec<Block>> = OnceLock::new();
    for (number, &(name, text)) in TEXTS.iter().enumerate() {
        sources.insert(FileId::bundled(number), name, text);
    }
    // A thread that waits for others may take up another build, so it must not hold the lock.
    TREES.get().unwrap_or_else(|| {
        let files: Vec<&[u8]> = unpack(include_bytes!(concat!(env!("OUT_DIR"), "/library.trees")));
        let trees = files.into_par_iter().map(unpack).collect();
        TREES.get_or_init(|| trees)
    })
}

/// The registers of every routine, by name.
pub type Signatures = BTreeMap<String, Signature>;

pub fn signatures() -> Signatures {
    let all: Vec<Signature> = unpack(include_bytes!(concat!(env!("OUT_DIR"), "/signatures")));
    all.into_iter().map(|signature| (signature.name.as_str().to_owned(), signature)).collect()
}

/// The routines as the IR sees them.
pub fn routines() -> Routines {
    signatures().into_iter().map(|(name, signature)| (name, routine(&signature))).collect()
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
