//! Compiles games and MSX-BASIC listings into MSX cartridges. It does no I/O.

mod checks;
mod game;
mod listing;

use msxc_codegen::{DebugInfo, Generated, GlobalLayout};
use msxc_ir::Module;
use msxc_link::{Cartridge, Error, Program, bank_data};
use msxc_runtime::{routines, signatures};
use msxc_source::{Diagnostic, Diagnostics, Files, Severity, Sources, Span};
use msxc_z80::Signature;

pub use listing::Speed;
pub use msxc_link::Mapper;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Game,
    Basic,
}

impl Language {
    /// By the ending of a file's name, in either case.
    pub fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "game" => Some(Self::Game),
            "bas" | "asc" => Some(Self::Basic),
            _ => None,
        }
    }
}

pub struct Input<'a> {
    /// As diagnostics should show it.
    pub name: &'a str,
    pub language: Language,
    pub bytes: &'a [u8],
    pub files: &'a dyn Files,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Overrides a listing's own choice.
    pub speed: Option<Speed>,
    pub mapper: Option<Mapper>,
    pub deny_warnings: bool,
    /// Spends cycles so that the emulator sees every overflow and bad index. Without it, it sees
    /// only those whose operands the program works out anyway.
    pub every_check: bool,
    /// Leaves out the quicker copies of a listing's loops.
    pub compact: bool,
}

pub struct Build {
    pub cartridge: Cartridge,
    pub debug: DebugInfo,
    /// As the code generator got it.
    pub module: Module,
}

/// The whole pipeline. It gives `None` only after reporting an error. A listing that does not fit
/// gets a second, compact try.
pub fn compile(
    input: &Input,
    options: &Options,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Build> {
    let module = translate(input, options, sources, diagnostics)?;
    let mut outcome = build(module, options, sources);
    if outcome.is_err() && input.language == Language::Basic && !options.compact {
        let compact = Options { compact: true, ..options.clone() };
        // Its warnings have been given already.
        let module = translate(input, &compact, sources, &mut Diagnostics::default());
        outcome = module.map_or(outcome, |module| build(module, &compact, sources));
    }
    outcome.map_err(|why| diagnostics.push(why)).ok()
}

/// Optimises and assembles, moving arrays into banks until the rest of the ROM fits.
pub fn build(
    mut module: Module,
    options: &Options,
    sources: &Sources,
) -> Result<Build, Diagnostic> {
    if options.every_check {
        checks::compute(&mut module);
    }
    loop {
        let mut optimised = module.clone();
        msxc_optimise::optimise(&mut optimised, &mut |_, _| {});
        match assemble(optimised, options, sources) {
            Err(why) if why.excess.is_some_and(|by| bank_data(&mut module, &routines(), by)) => {}
            outcome => return outcome.map_err(|why| why.diagnostic),
        }
    }
}

/// The front half: source to unoptimised IR.
pub fn translate(
    input: &Input,
    options: &Options,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let routines = routines();
    let module = match input.language {
        Language::Game => game::translate(input, &routines, sources, diagnostics),
        Language::Basic => listing::translate(input, options, &routines, sources, diagnostics),
    };
    if options.deny_warnings {
        diagnostics.0.iter_mut().for_each(|diagnostic| diagnostic.severity = Severity::Error);
    }
    module.filter(|_| !diagnostics.has_errors())
}

/// The back half: IR, optimised or not, to a cartridge.
pub fn assemble(module: Module, options: &Options, sources: &Sources) -> Result<Build, Box<Error>> {
    let own = own_routines(&module)?;
    let mut signatures = signatures();
    signatures.extend(own.iter().map(|(each, _)| (each.name.as_str().to_owned(), each.clone())));
    let link = |spare_ram| {
        let Generated { sections, page_runs, debug } =
            msxc_codegen::generate(&module, &signatures, sources, spare_ram);
        let watched = module.notes.watched_globals().filter_map(|id| debug.globals[id].clone());
        let program = Program {
            sections,
            page_runs,
            keep: watched
                .flat_map(|layout| [Some(layout.symbol), layout.high_bytes])
                .flatten()
                .collect(),
            runtime: msxc_runtime::ASSEMBLY,
            assembly: &module.assembly,
            constants: module.constants.clone(),
            reserved: &module.reserved,
            mapper: options.mapper,
            ..Program::default()
        };
        match msxc_link::link(&program) {
            Ok(cartridge) => Ok((cartridge, debug)),
            Err(why) => Err(blame_largest(why, &module, &debug)),
        }
    };
    let mut spare = spare_ram(&module);
    let (cartridge, mut debug) = loop {
        let outcome = link(spare);
        let lacks_ram = outcome
            .as_ref()
            .map_or_else(|why| why.excess.is_none(), |(built, _)| built.budget.needs_32_kb());
        if !lacks_ram || spare == 0 {
            break outcome?;
        }
        spare = if spare > LEAST_SPARE_RAM { spare / 2 } else { 0 };
    };
    debug
        .functions
        .extend(own.iter().map(|(each, span)| (each.name.clone(), each.name.to_string(), *span)));
    Ok(Build { cartridge, debug, module })
}

/// Points a lack of room at the largest declaration that the linker lists.
fn blame_largest(mut why: Box<Error>, module: &Module, debug: &DebugInfo) -> Box<Error> {
    let hint = why.diagnostic.hint.as_deref().unwrap_or("");
    let is_listed = |layout: &GlobalLayout| {
        hint.contains(&format!("`{}`", layout.symbol.as_str().trim_start_matches('_')))
    };
    let listed =
        module.globals.iter().filter(|&(id, _)| debug.globals[id].as_ref().is_some_and(is_listed));
    let global = listed.max_by_key(|(_, global)| global.size());
    if let (Span::NONE, Some((_, global))) = (why.diagnostic.span, global) {
        why.diagnostic.span = global.span;
    }
    why
}

/// With less than this, aligning arrays is not worth another try.
const LEAST_SPARE_RAM: u32 = 2048;

/// How much RAM may go on aligning arrays. A heap, whose needs are unknown, comes first.
fn spare_ram(module: &Module) -> u32 {
    const WITH_HEAP: u32 = 1536;
    const WITHOUT_HEAP: u32 = 7168;
    if module.constants.contains_key("heap_needed") { WITH_HEAP } else { WITHOUT_HEAP }
}

/// Those of the program's own assembly, and where each is written.
fn own_routines(module: &Module) -> Result<Vec<(Signature, Span)>, Diagnostic> {
    let mut routines = Vec::new();
    for (text, span) in &module.assembly {
        let own = msxc_z80::signatures("asm", text)
            .map_err(|why| Diagnostic::error(*span, why.message))?;
        routines.extend(own.into_iter().map(|each| (each, *span)));
    }
    Ok(routines)
}
