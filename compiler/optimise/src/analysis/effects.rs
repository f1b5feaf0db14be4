//! What each function, and the code outside the IR, may read and write.

use fixedbitset::FixedBitSet;
use msxc_ir::{
    Callee, Effect, Function, FunctionId, GlobalId, Id, Mark, Module, Op, Operand, Place,
    RoutineId, Storage, Table,
};

use crate::parallel::in_parallel;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct GlobalSet(FixedBitSet);

impl GlobalSet {
    pub fn contains(&self, global: GlobalId) -> bool {
        self.0.contains(global.index())
    }

    pub fn insert(&mut self, global: GlobalId) {
        self.0.grow_and_insert(global.index());
    }

    pub fn remove(&mut self, global: GlobalId) {
        if self.contains(global) {
            self.0.remove(global.index());
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.is_subset(&self.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = GlobalId> {
        self.0.ones().map(GlobalId::new)
    }

    pub fn common(&self, other: &Self) -> Self {
        let mut common = self.clone();
        common.0.intersect_with(&other.0);
        common
    }
}

impl FromIterator<GlobalId> for GlobalSet {
    fn from_iter<Items: IntoIterator<Item = GlobalId>>(items: Items) -> Self {
        Self(items.into_iter().map(GlobalId::index).collect())
    }
}

#[derive(Clone, Default)]
pub struct Access {
    pub reads: GlobalSet,
    pub writes: GlobalSet,
    /// May move the video chip's address counter.
    pub video: bool,
}

impl Access {
    fn add(&mut self, other: &Self) {
        self.reads.add(&other.reads);
        self.writes.add(&other.writes);
        self.video |= other.video;
    }

    pub fn touches(&self, global: GlobalId) -> bool {
        self.reads.contains(global) || self.writes.contains(global)
    }
}

pub struct Effects {
    /// The functions that can run, each after those it calls.
    pub order: Vec<FunctionId>,
    pub functions: Table<FunctionId, Access>,
    /// Reached in ways that the IR does not show: by assembly, an interrupt or a bare pointer.
    pub exposed: GlobalSet,
    pub volatile: GlobalSet,
    /// Of one element in RAM, not exposed, and only ever loaded and stored.
    pub scalars: GlobalSet,
    /// What a routine may touch, itself or through exported functions.
    pub outside: Access,
    /// What the emulator reads at the end of a tick.
    pub watched: Access,
    pointed: Access,
    routines: Table<RoutineId, Effect>,
}

impl Effects {
    pub fn of(module: &Module) -> Self {
        let order = module.callees_first();
        let (exposed, irregular) = exposure(module, &order);
        let globals = || module.globals.iter();
        let plain: GlobalSet = module
            .globals
            .ids()
            .filter(|&g| !exposed.contains(g) && !irregular.contains(g))
            .collect();
        let scalars = globals().filter(|(id, global)| {
            plain.contains(*id) && global.length == 1 && matches!(global.storage, Storage::Ram(_))
        });
        let in_ram = |&id: &GlobalId| !matches!(module.globals[id].storage, Storage::Rom(_));
        let writes = exposed.iter().filter(in_ram).collect();
        let pointed = Access { reads: exposed.clone(), writes, video: false };
        let mut effects = Self {
            functions: Table::filled(Access::default(), module.functions.len()),
            volatile: globals().filter(|(_, global)| global.volatile).map(|(id, _)| id).collect(),
            scalars: scalars.map(|(id, _)| id).collect(),
            outside: pointed.clone(),
            watched: Access {
                reads: module.notes.watched_globals().collect(),
                ..Access::default()
            },
            routines: module.routines.values().map(|routine| routine.effect).collect(),
            order,
            exposed,
            pointed,
        };
        effects.summarise(module);
        let mut callbacks = effects.order.clone();
        callbacks.retain(|&id| is_callback(module, id));
        for &id in &callbacks {
            effects.outside.add(&effects.functions[id]);
        }
        if !callbacks.is_empty() {
            effects.summarise(module);
        }
        effects
    }

    fn summarise(&mut self, module: &Module) {
        for id in self.order.clone() {
            let mut access = Access::default();
            module.functions[id].instructions().for_each(|i| self.include(&mut access, &i.op));
            self.functions[id] = access;
        }
    }

    /// Adds all that `op` does to `access`.
    pub fn include(&self, access: &mut Access, op: &Op) {
        if let Some(hidden) = self.hidden(op) {
            access.add(hidden);
        }
        if let Some(global) = op.place_read().and_then(Place::global) {
            access.reads.insert(global);
        }
        if let Some(global) = op.place_written().and_then(Place::global) {
            access.writes.insert(global);
        }
        access.video |= self.moves_video_address(op);
    }

    /// What `op` may touch besides the globals that it names.
    pub fn hidden(&self, op: &Op) -> Option<&Access> {
        let bare = |place: Option<Place>| place.is_some_and(|place| place.global().is_none());
        match *op {
            Op::Call(Callee::Function(callee), _) => Some(&self.functions[callee]),
            Op::Call(Callee::Routine(routine), _) => {
                (self.routines[routine] != Effect::Pure).then_some(&self.outside)
            }
            Op::Halt => Some(&self.outside),
            Op::Mark(Mark::TickEnd) => Some(&self.watched),
            _ => (bare(op.place_read()) || bare(op.place_written())).then_some(&self.pointed),
        }
    }

    pub fn may_read(&self, op: &Op, global: GlobalId) -> bool {
        op.place_read().and_then(Place::global) == Some(global)
            || self.hidden(op).is_some_and(|access| access.reads.contains(global))
    }

    pub fn may_write(&self, op: &Op, global: GlobalId) -> bool {
        op.place_written().and_then(Place::global) == Some(global)
            || self.hidden(op).is_some_and(|access| access.writes.contains(global))
    }

    pub fn moves_video_address(&self, op: &Op) -> bool {
        match *op {
            Op::Video(_) => true,
            Op::In { port } | Op::Out { port, .. } => {
                port.as_constant().is_none_or(|port| (0x98..=0x9B).contains(&port))
            }
            Op::Call(Callee::Function(callee), _) => self.functions[callee].video,
            Op::Call(Callee::Routine(routine), _) => self.routines[routine] == Effect::Any,
            _ => false,
        }
    }

    /// The global of a place that holds whatever was last stored there.
    pub fn steady(&self, place: Place) -> Option<GlobalId> {
        place.global().filter(|&global| !self.volatile.contains(global))
    }
}

/// Whether assembly may call the function while the program runs. `main` is entered once, at boot.
pub fn is_callback(module: &Module, id: FunctionId) -> bool {
    module.functions[id].exported && module.functions[id].name != "main"
}

/// Whether the world outside can see when `op` happens, so that no work may be moved past it.
pub fn is_timed(op: &Op) -> bool {
    matches!(op, Op::In { .. } | Op::Out { .. } | Op::Halt)
}

/// The exposed globals, and those that are reached other than by loading and storing elements.
fn exposure(module: &Module, order: &[FunctionId]) -> (GlobalSet, GlobalSet) {
    let (mut exposed, mut irregular) = (GlobalSet::default(), GlobalSet::default());
    for (id, global) in module.globals.iter() {
        if global.exported || global.volatile || global.storage == Storage::Runtime {
            exposed.insert(id);
        }
        for &(_, target) in global.contents().iter().flat_map(|contents| &contents.addresses) {
            exposed.insert(target);
            irregular.insert(id);
        }
    }
    for block in order.iter().flat_map(|&id| module.functions[id].blocks.values()) {
        block.each_operand(|operand| {
            if let Operand::Address(global, _) = operand {
                exposed.insert(global);
            }
        });
        for op in block.instructions.iter().map(|instruction| &instruction.op) {
            if !matches!(op, Op::Load(Place::Element { .. }) | Op::Store(Place::Element { .. }, _))
            {
                let places = op.place_read().into_iter().chain(op.place_written());
                places.filter_map(Place::global).for_each(|global| irregular.insert(global));
            }
        }
    }
    (exposed, irregular)
}

/// Runs a pass that adds no effects on each function that can run.
pub fn each_function(module: &mut Module, pass: impl Fn(&mut Function, &Effects) + Sync) {
    let effects = Effects::of(module);
    let can_run: FixedBitSet = effects.order.iter().map(|id| id.index()).collect();
    in_parallel(&mut module.functions, |id, function| {
        if can_run.contains(id.index()) {
            pass(function, &effects);
        }
    });
}
