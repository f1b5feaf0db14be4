//! Finds the sections that the program reaches, and splices their hooks in.

use msxc_source::{Diagnostic, Span};
use msxc_z80::{
    Draft, Error, Expr, Flow, Instruction, Kind, Line, Outline, Reg8, Reg16, Section, Symbol,
    Symbols,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Program;
use crate::shape::Shape;

pub const HEADER: &str = "cartridge_header";
pub const START: &str = "cartridge_start";
pub const INTERRUPT: &str = "interrupt_handler";
/// With its number, the file name of a piece of the program's own assembly.
const OWN_ASSEMBLY: &str = "assembly ";

#[derive(Clone, Debug)]
pub struct Part {
    pub section: Section,
    /// Made by the compiler rather than written in assembly.
    pub is_compiled: bool,
}

pub struct Selection {
    pub rom: Vec<Part>,
    pub variables: Vec<Part>,
    /// The equates.
    pub symbols: Symbols,
    pub referenced: FxHashSet<Symbol>,
}

impl Program<'_> {
    pub(crate) fn explain(&self, error: &Error) -> Box<crate::Error> {
        let own = error.origin.as_ref().and_then(|origin| {
            let number: usize = origin.file.strip_prefix(OWN_ASSEMBLY)?.parse().ok()?;
            Some(self.assembly.get(number)?.1)
        });
        match own {
            Some(span) => Diagnostic::error(span, &error.message).into(),
            None => Diagnostic::error(Span::NONE, error.to_string()).into(),
        }
    }
}

pub fn select(program: &Program, shape: Shape) -> Result<Selection, Error> {
    let mut constants = Symbols::default();
    let given = program.constants.iter().map(|(name, &value)| (name.as_str(), value));
    for (name, value) in given.chain(shape.constants()) {
        constants.define(name.into(), value);
    }
    for (name, value) in &program.equates {
        constants.define(name.clone(), value.clone());
    }
    let names: Vec<_> = (0..program.assembly.len()).map(|n| format!("{OWN_ASSEMBLY}{n}")).collect();
    let own = names.iter().zip(program.assembly).map(|(name, (text, _))| (&**name, &**text));
    let files: Vec<_> = program.runtime.iter().copied().chain(own).collect();
    let outline = Outline::read(&files, &constants)?;

    let mut search = Search::new(&program.sections, &outline);
    let roots = [HEADER].into_iter().chain(shape.routines().iter().copied()).map(Symbol::from);
    let kept = program.keep.iter().chain(program.page_runs.iter().flatten());
    search.follow(roots.chain(kept.cloned()).collect())?;
    while let Some(hook) = search.next_hook() {
        let references = search.take(hook)?;
        search.follow(references)?;
    }
    let Search { reached, referenced, .. } = search;
    let (mut rom, mut variables, mut hooks) = (Vec::new(), Vec::new(), Vec::new());
    for (index, section) in reached.into_iter().enumerate() {
        let Some(section) = section else { continue };
        let is_compiled = index < program.sections.len();
        match section.kind {
            Kind::Code | Kind::Data => rom.push(Part { section, is_compiled }),
            Kind::Variable => variables.push(Part { section, is_compiled }),
            Kind::Hook(_) => hooks.push(section),
        }
    }
    for part in &mut rom {
        splice(&mut part.section.lines, &mut hooks);
    }
    Ok(Selection { rom, variables, symbols: outline.equates, referenced })
}

/// Sections are numbered with the compiled ones first, then the drafts.
struct Search<'a> {
    compiled: &'a [Section],
    outline: &'a Outline<'a>,
    owners: FxHashMap<&'a Symbol, usize>,
    /// The second owner of a name, which is a fault only if the name is used.
    rivals: FxHashMap<&'a Symbol, usize>,
    reached: Vec<Option<Section>>,
    referenced: FxHashSet<Symbol>,
    hook_points: FxHashSet<Symbol>,
}

impl<'a> Search<'a> {
    fn new(compiled: &'a [Section], outline: &'a Outline<'a>) -> Self {
        let (mut owners, mut rivals) = (FxHashMap::default(), FxHashMap::default());
        let mut define = |name: &'a Symbol, index| {
            if *owners.entry(name).or_insert(index) != index {
                rivals.insert(name, index);
            }
        };
        for (index, section) in compiled.iter().enumerate() {
            section.label_names().for_each(|name| define(name, index));
        }
        for (index, Draft { header, labels, .. }) in (compiled.len()..).zip(&outline.drafts) {
            [&header.name].into_iter().chain(labels).for_each(|name| define(name, index));
        }
        Self {
            compiled,
            outline,
            owners,
            rivals,
            reached: vec![None; compiled.len() + outline.drafts.len()],
            referenced: FxHashSet::default(),
            hook_points: FxHashSet::default(),
        }
    }

    fn header(&self, index: usize) -> &Section {
        let draft = || &self.outline.drafts[index - self.compiled.len()].header;
        self.compiled.get(index).unwrap_or_else(draft)
    }

    /// A name that nothing defines is left for the assembler to report where it is used.
    fn follow(&mut self, mut names: Vec<Symbol>) -> Result<(), Error> {
        while let Some(name) = names.pop() {
            if !self.referenced.insert(name.clone()) {
                continue;
            }
            let equate = self.outline.equates.definition(name.as_str());
            let owner = self.owners.get(&name).copied();
            if let Some(&rival) = self.rivals.get(&name).or(equate.and(owner.as_ref())) {
                return Err(self.header(rival).error(format!("`{name}` is defined twice")));
            }
            if let Some(value) = equate {
                value.for_each_symbol(&mut |name| names.push(name.clone()));
            } else if let Some(owner) = owner.filter(|&owner| self.reached[owner].is_none()) {
                names.extend(self.take(owner)?);
            }
        }
        Ok(())
    }

    /// Marks a section as reached, and gives the names in it.
    fn take(&mut self, index: usize) -> Result<Vec<Symbol>, Error> {
        let section = match index.checked_sub(self.compiled.len()) {
            None => self.compiled[index].clone(),
            Some(draft) => self.outline.drafts[draft].parse(&self.outline.equates)?,
        };
        let mut names = vec![section.name.clone()];
        section.for_each_reference(|name| names.push(name.clone()));
        for line in &section.lines {
            if let Line::Hooks(point) = line {
                self.hook_points.insert(point.clone());
            }
        }
        self.reached[index] = Some(section);
        Ok(names)
    }

    fn next_hook(&self) -> Option<usize> {
        let is_linked = |name: &Symbol| {
            self.referenced.contains(name)
                || self.owners.get(name).is_some_and(|&owner| self.reached[owner].is_some())
        };
        (0..self.reached.len()).find(|&index| match &self.header(index).kind {
            Kind::Hook(hook) if self.reached[index].is_none() => {
                self.hook_points.contains(&hook.point) && hook.when.as_ref().is_none_or(is_linked)
            }
            _ => false,
        })
    }
}

/// Puts each hook after its `hooks` line, saving `a` for the last one that reads it.
fn splice(lines: &mut Vec<Line>, hooks: &mut [Section]) {
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        index += 1;
        let Line::Hooks(point) = line else { continue };
        let order = |section: &Section| match &section.kind {
            Kind::Hook(hook) if hook.point == *point => Some(hook.order),
            _ => None,
        };
        // A point that stands in several places gets a copy of its hooks in each.
        let mut here: Vec<_> = hooks.iter().filter(|hook| order(hook).is_some()).cloned().collect();
        here.sort_by_key(order);
        for hook in hooks.iter_mut().filter(|hook| order(hook).is_some()) {
            rename_labels(hook);
        }
        let last_reader = here.iter().rposition(reads_a).unwrap_or(0);
        let mut spliced = Vec::new();
        for (position, hook) in here.into_iter().enumerate() {
            let saves = position < last_reader && writes_a(&hook);
            spliced.extend(saves.then_some(Instruction::Push(Reg16::Af).into()));
            spliced.push(Line::Label(hook.name));
            spliced.extend(hook.lines);
            spliced.extend(saves.then_some(Instruction::Pop(Reg16::Af).into()));
        }
        lines.splice(index..index, spliced);
    }
}

fn rename_labels(section: &mut Section) {
    let own: FxHashSet<Symbol> = section.label_names().cloned().collect();
    let renamed = |name: &Symbol| Symbol::from(format!("{}_", name.as_str()));
    let mut replacement = |part: &Expr| {
        part.as_symbol().filter(|name| own.contains(*name)).map(|n| renamed(n).into())
    };
    section.name = renamed(&section.name);
    for line in &mut section.lines {
        if let Line::Label(name) = line {
            *name = renamed(name);
        }
        line.for_each_expression_mut(|value| *value = value.replace(&mut replacement));
    }
}

/// Errs towards yes.
fn reads_a(hook: &Section) -> bool {
    for effects in hook.instructions().map(Instruction::effects) {
        if effects.reads.contains(Reg8::A) || effects.flow != Flow::Next {
            return true;
        }
        if effects.writes.contains(Reg8::A) {
            break;
        }
    }
    false
}

fn writes_a(hook: &Section) -> bool {
    let mut all = hook.instructions().map(Instruction::effects);
    all.any(|effects| effects.writes.contains(Reg8::A) || effects.flow == Flow::Call)
}
