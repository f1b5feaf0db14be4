//! What the library can ask of the compiler: every name that starts with `@`.

use msxc_ir::{Block, Condition, Global, Inlining, Mark, Op, Operand, Place, Storage, Type, Video};

use super::answers::is_question;
use super::expression::slot_of;
use super::flow::Label;
use super::memory::Use;
use super::{Failed, Lowering, Outcome};
use crate::value::{Declared, Range, Scalar, Ty, Value, Width, record};

const BYTES: Declared = Declared::Exactly(Ty::Int, Range::BYTE);

/// An actor names its kind.
fn flag(keys: &[Value]) -> Vec<Value> {
    keys.iter().map(|key| key.kind().map_or(key.clone(), Value::Kind)).collect()
}

impl Lowering<'_> {
    pub fn intrinsic(
        &mut self,
        name: &str,
        arguments: &[Value],
        test: Option<[Label; 2]>,
    ) -> Outcome<Value> {
        if arguments.contains(&Value::Poison) {
            return Err(Failed);
        }
        self.dealings += u32::from(!is_question(name));
        if let ("within", &[Value::Scalar(value), Value::Scalar(low), Value::Scalar(high)]) =
            (name, arguments)
        {
            let bounds = Range::new(low.range.low, high.range.high);
            return match test {
                Some(to) => self.test_within(value, bounds, to).map(|()| Value::Nothing),
                None => self.truth_of(|this, yes, no| this.test_within(value, bounds, [yes, no])),
            };
        }
        for group in [
            Self::compiler_intrinsic,
            Self::game_intrinsic,
            Self::number_intrinsic,
            Self::machine_intrinsic,
            Self::world_intrinsic,
        ] {
            if let Some(value) = group(self, name, arguments)? {
                return Ok(value);
            }
        }

        let given: Vec<_> = arguments.iter().map(|argument| self.describe(argument)).collect();
        Err(self.fail(format!("`{name}` cannot take {}", given.join(" and ")), ""))
    }

    fn compiler_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("nothing", []) => Value::Nothing,
            ("type", [value]) => self.type_name(value).into(),
            ("constant", [value]) => value.is_constant().into(),
            ("range", &[Value::Scalar(Scalar { range, .. })]) => {
                record! { low: range.low, high: range.high }
            }
            ("each", [Value::List(_)]) => arguments[0].clone(),
            ("each", [count]) => (0..self.constant(count)?).collect(),
            ("rare" | "seldom", []) => {
                if self.code.reachable() && !self.folding {
                    let (cold, seldom) = (name == "rare", name == "seldom");
                    let builder = &mut self.code.builder;
                    let block =
                        builder.function.blocks.push(Block { cold, seldom, ..Block::default() });
                    builder.fall_into(block);
                }
                Value::Nothing
            }
            ("apart", []) => {
                self.code.builder.function.inlining = Inlining::Never;
                Value::Nothing
            }
            ("site", []) => Value::Site(self.place()),
            ("has", keys) => self.facts.has(flag(keys).as_slice()).into(),
            ("raise", keys) => {
                self.facts.raise(flag(keys).as_slice());
                Value::Nothing
            }
            ("blame", &[Value::Site(span)]) => {
                self.frame_mut().blame = Some(span);
                Value::Nothing
            }
            ("error", [Value::Text(message), Value::Text(hint), site @ ..]) => {
                let span = if let [Value::Site(span)] = site { *span } else { self.place() };
                return Err(self.fail_at(span, &**message, hint));
            }
            ("expected", [Value::Text(wanted), found]) => return Err(self.mismatch(wanted, found)),
            ("memory" | "bytes", [count, keys @ ..]) => {
                let count = self.constant(count)? as usize;
                let array = self.scratch_array(
                    count,
                    keys,
                    if name == "bytes" { BYTES } else { Declared::Any },
                )?;
                if let ("bytes", Value::Place(store, _)) = (name, &array) {
                    self.expose(store.leaves()[0]);
                }
                array
            }
            _ => return Ok(None),
        }))
    }

    fn game_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("kinds", []) => self.program.kinds.ids().map(Value::Kind).collect(),
            ("about", [actor]) => match actor.kind() {
                Some(kind) => self.about(kind)?,
                None => return Err(self.mismatch("an actor", actor)),
            },
            ("rules", [owner, events @ ..]) => self.rules_of(owner.kind(), events)?,
            ("tiles", [Value::List(each)]) => {
                let mut all = Vec::new();
                for what in each.iter().filter(|what| **what != Value::Nothing) {
                    all.extend(self.tiles(what)?.into_iter().map(|tile| tile as u8));
                }
                Value::Tiles(all.into())
            }
            ("turns", []) => self.turns()?,
            ("scenes", []) => self.scenes(),
            ("first_scene", [map]) => self.first_scene(*map != Value::Nothing),
            ("caller", []) => self
                .frames
                .iter()
                .rev()
                .find(|frame| !frame.home.library)
                .and_then(|frame| frame.actor)
                .into(),
            ("slot", &[ref kind, Value::Scalar(slot)]) if let Some(kind) = kind.kind() => {
                slot.typed(Ty::Actor(kind)).into()
            }
            ("zone", &[Value::Scalar(actor), Value::Text(ref zone)]) => {
                self.at_home(Default::default(), None, |this| this.field(actor, zone))?.into()
            }
            ("is_assigned" | "has_changed", &[Value::Scalar(actor), Value::Text(ref field)]) => {
                let place = self.field(actor, field)?;
                let Some(key) = place.as_ref().and_then(slot_of).map(|slot| slot.key) else {
                    return Ok(Some(false.into()));
                };
                self.facts.raise((Use::Tracked, key));
                match name {
                    "is_assigned" => self.facts.has((Use::Assigned, key)).into(),
                    _ => self.code.changes.contains(&key).into(),
                }
            }
            ("initialise", [Value::Scalar(actor), given]) => {
                self.initialise_actor(*actor, given).map(|()| Value::Nothing)?
            }
            ("reset", [kept, clear_ram]) => {
                self.reset_variables(*kept == true.into(), *clear_ram == true.into());
                Value::Nothing
            }
            ("unwind", []) => {
                self.unwind();
                Value::Nothing
            }
            _ => return Ok(None),
        }))
    }

    fn number_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("known", &[Value::Scalar(value), Value::Scalar(low), Value::Scalar(high)]) => {
                let bounds = Range::new(low.range.low, high.range.high);
                let range = value.range.meet(bounds).unwrap_or(value.range);
                self.code.knowledge.narrow(value, range);
                self.assume(value.known(range));
                value.known(range).into()
            }
            ("raw", &[Value::Scalar(value)]) => {
                value.typed(if value.range.within(Range::INT) { Ty::Int } else { Ty::Long }).into()
            }
            ("anywhere", &[Value::Scalar(value), Value::Scalar(low), Value::Scalar(high)]) => {
                let range =
                    value.range.hull(Range::new(low.range.low, high.range.high.max(low.range.low)));
                Scalar::new(value.ty, range, &self.parts(value, range.width())).into()
            }
            ("fraction", &[Value::Scalar(raw)]) => raw.typed(Ty::Fixed).into(),
            ("quotient", &[Value::Scalar(a), Value::Scalar(b)]) => self.quotient(a, b)?.into(),
            ("pair", &[Value::Scalar(low), Value::Scalar(high)]) => {
                match low.as_constant().zip(high.as_constant()) {
                    Some((low, high)) => {
                        Scalar::constant(Ty::Long, Range::LONG.wrap(high << 16 | low & 0xFFFF))
                            .into()
                    }
                    None => Scalar::new(
                        Ty::Long,
                        Range::LONG,
                        &[low, high].map(|part| self.parts(part, Width::Word)[0]),
                    )
                    .into(),
                }
            }
            ("sines", []) => (0..=64)
                .map(|step| {
                    ((f64::from(step) * std::f64::consts::TAU / 256.0).sin() * 256.0).round() as i64
                })
                .collect(),
            _ => return Ok(None),
        }))
    }

    fn operand(&mut self, value: &Value, ty: Type) -> Outcome<Operand> {
        let scalar = self.scalar(value.clone())?;
        let whole = self.rescaled(scalar, Ty::Int);
        Ok(self.part(whole, ty))
    }

    /// Where element `start` of an array or a table of bytes lies.
    fn bytes_at(&mut self, array: &Value, start: &Value) -> Outcome<Place> {
        let start = self.scalar(start.clone())?;
        if let Value::Place(store, outer) = array
            && let [leaf] = store.leaves()[..]
        {
            if leaf.slot.declared != BYTES {
                return Err(
                    self.fail(format!("`{}` must be an array of `byte`", leaf.slot.name), "")
                );
            }
            let (global, length) = (self.expose(leaf), self.length(array).unwrap_or(1));
            let index = self.scaled_index(*outer, length, start)?;
            return Ok(self.element(global, index));
        }
        let address = self.address(array)?.low;
        let (start, within) = (
            self.part(start, Type::Word),
            if let Operand::Address(global, _) = address { Some(global) } else { None },
        );
        Ok(Place::Pointer {
            address: self.code.builder.binary(msxc_ir::Binary::Add, address, start),
            within,
        })
    }

    fn machine_intrinsic(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        let op = match (name, arguments) {
            ("call", [Value::Text(routine), arguments @ ..])
                if let Some(routine) = self.routines.get(&**routine) =>
            {
                return self.call_routine(routine, arguments).map(Some);
            }
            ("address", [array]) => return Ok(Some(self.address(array)?.into())),
            ("define", [Value::Text(constant), number]) => {
                let number = self.constant(number)? as i32;
                self.module.constants.insert(constant.to_string(), number);
                return Ok(Some(Value::Nothing));
            }
            ("runtime", [Value::Text(symbol), count]) => {
                return self.runtime_variable(symbol, count).map(Some);
            }
            ("port_in", [port]) => Op::In { port: self.operand(port, Type::Byte)? },
            ("port_out", [port, byte]) => Op::Out {
                port: self.operand(port, Type::Byte)?,
                byte: self.operand(byte, Type::Byte)?,
            },
            ("peek", [address]) => Op::Load(Place::pointer(self.operand(address, Type::Word)?)),
            ("poke", [address, byte]) => Op::Store(
                Place::pointer(self.operand(address, Type::Word)?),
                self.operand(byte, Type::Byte)?,
            ),
            ("seek_read", [address]) => {
                Op::Video(Video::SeekRead(self.operand(address, Type::Word)?))
            }
            ("seek_write", [address]) => {
                Op::Video(Video::SeekWrite(self.operand(address, Type::Word)?))
            }
            ("read", []) => Op::Video(Video::Read),
            ("write", [byte]) => Op::Video(Video::Write(self.operand(byte, Type::Byte)?)),
            ("rush", [byte]) => Op::Video(Video::Rush(self.operand(byte, Type::Byte)?)),
            ("read_block", [array, start, count]) => Op::Video(Video::ReadBlock {
                to: self.bytes_at(array, start)?,
                count: self.operand(count, Type::Word)?,
            }),
            ("write_block", [array, start, count]) => Op::Video(Video::WriteBlock {
                from: self.bytes_at(array, start)?,
                count: self.operand(count, Type::Word)?,
            }),
            ("fault", [Value::Text(message)]) => {
                Op::Check(Condition::ALWAYS, self.module.notes.faults.push(message.to_string()))
            }
            ("halt", []) => Op::Halt,
            ("loading", []) => {
                self.call_library("begin_loading", Vec::new())?;
                Op::Mark(Mark::Loading)
            }
            ("tick_end", []) => Op::Mark(Mark::TickEnd),
            ("drawing", []) => Op::Mark(Mark::Drawing),
            _ => return Ok(None),
        };
        if self.folding {
            return Err(self.needs_running(name));
        }
        if !matches!(op, Op::In { .. } | Op::Load(_) | Op::Video(Video::Read)) {
            self.code.builder.effect(op);
            return Ok(Some(Value::Nothing));
        }
        self.reads += 1;
        Ok(Some(
            Scalar::new(Ty::Int, Range::BYTE, &[self.code.builder.value(op, Type::Byte)]).into(),
        ))
    }

    /// A variable of the runtime's assembly, as an array of bytes.
    fn runtime_variable(&mut self, symbol: &str, count: &Value) -> Outcome<Value> {
        let count = self.constant(count)? as usize;
        let array = self.scratch_array(count, &["runtime".into(), symbol.into()], BYTES)?;
        if let Value::Place(store, _) = &array {
            let global = self.expose(store.leaves()[0]);
            self.module.globals[global] = Global {
                volatile: true,
                ..Global::new(symbol, Type::Byte, count as u32, Storage::Runtime)
            };
        }
        Ok(array)
    }
}
