//! The game's kinds, rules and scenes as constants, for the library's engine to go through.

use msxc_source::{Diagnostic, Span};

use super::names::Frame;
use super::{Failed, Lowering, Outcome};
use crate::program::{Entity, Event, Family, FnId, Home, KindId, Role, Rule, SceneId, root_name};
use crate::value::{Key, Scalar, Ty, Value, record};
use msxc_syntax::ast::{Expr, ExprKind, Meeting, Verb};

fn scene_symbol(id: SceneId) -> Value {
    Value::symbol(Family::Scene, id.0 as usize)
}

fn state_symbol(number: u16) -> Value {
    Value::symbol(Family::State, number.into())
}

impl<'a> Lowering<'a> {
    pub fn about(&mut self, id: KindId) -> Outcome<Value> {
        let kind = &self.program.kinds[id];
        let key = Key::of(("about", id));
        self.memo(key, &kind.name.text, |this| {
            let part = |word| kind.properties.get(word).copied();
            let mut constants = |word, counts: &[usize], usage: &str| {
                let Some(function) = part(word) else { return Ok(Value::Nothing) };
                let span = this.program.functions[function].span;
                let actor = Scalar::constant(Ty::Actor(id), 0).into();
                let list = this.aside(Frame::new(Home::default(), key, span), true, |this| this.call(function, vec![actor], None))?;
                match this.length(&list) {
                    Some(length) if counts.contains(&length) => Ok(list),
                    Some(_) => Err(this.fail_at(span, format!("this line is written `{usage}`"), "")),
                    None => Err(Failed),
                }
            };
            let look = constants("look", &[1], "look NAME")?;
            let hit_box = constants("box", &[4], "box X, Y, WIDTH, HEIGHT")?;
            let look = if let Value::List(only) = &look { only[0].clone() } else { look };
            if let Some(line) = part("look").filter(|_| !["sprite", "tile", "block"].contains(&this.type_name(&look))) {
                let message = format!("a look is a sprite, a tile or a block, but this is {}", this.describe(&look));
                return Err(this.fail_at(this.program.functions[line].span, message, ""));
            }
            if let (Value::List(numbers), Some(line)) = (&hit_box, part("box")) {
                let is_size = |size: &Value| matches!(size, Value::Scalar(size) if size.ty == Ty::Int && (1..=255).contains(&size.range.low));
                if !numbers[2..].iter().all(is_size) {
                    return Err(this.fail_at(this.program.functions[line].span, "a box is from 1 to 255 pixels wide and high", ""));
                }
            }
            let script = |&run: &FnId| record! { run: Value::Function(run), state: this.program.functions[run].home.state.map(state_symbol) };
            let scripts: Value = kind.scripts.iter().map(script).collect();
            Ok(record! {
                name: kind.name.text.as_str(),
                kind: Value::Kind(id),
                site: Value::Site(kind.name.span),
                size: this.pool_size(id)?,
                pool: kind.pool.is_some(),
                look: look,
                hit_box: hit_box,
                at: part("at").map(Value::Function),
                inside: part("inside").map(Value::Function),
                ghost: part("ghost").is_some(),
                bouncy: part("bouncy").is_some(),
                in_front: part("in_front").is_some(),
                first_state: kind.states.first().copied().map(state_symbol),
                scripts: scripts,
            })
        })
    }

    /// Every rule, in the order written.
    pub fn rules(&mut self) -> Outcome<Value> {
        self.memo(Key::of("rules"), "a rule", |this| {
            let rules = this.program.rules.iter().filter_map(|rule| {
                this.aside(Frame::new(rule.home, Key::of(rule.head), rule.head), false, |this| {
                    this.rule(rule)
                })
                .ok()
            });
            Ok(rules.collect())
        })
    }

    /// The rules of one kind, or of none, that have one of these events.
    pub fn rules_of(&mut self, owner: Option<KindId>, events: &[Value]) -> Outcome<Value> {
        self.memo(Key::of(("rules", owner, events)), "a rule", |this| {
            let Value::List(rules) = this.rules()? else { return Err(Failed) };
            let wanted = |rule: &&Value| {
                rule.member("kind").and_then(Value::kind) == owner
                    && rule.member("event").is_some_and(|event| events.contains(event))
            };
            Ok(rules.iter().filter(wanted).cloned().collect())
        })
    }

    /// Kinds, and the timers and conditions that belong to none, in the order written.
    pub fn turns(&mut self) -> Outcome<Value> {
        let events = ["tick", "when", "every", "after"].map(Value::from);
        let Value::List(rules) = self.rules_of(None, &events)? else { return Err(Failed) };
        let site = |rule: &Value| {
            if let Some(&Value::Site(span)) = rule.member("site") { span } else { Span::NONE }
        };
        let kinds = self.program.kinds.iter().map(|(id, kind)| (kind.name.span, Value::Kind(id)));
        let mut turns: Vec<_> =
            kinds.chain(rules.iter().map(|rule| (site(rule), rule.clone()))).collect();
        turns.sort_by_key(|&(span, _)| span);
        Ok(turns.into_iter().map(|(_, turn)| turn).collect())
    }

    fn rule(&mut self, rule: &'a Rule<'a>) -> Outcome<Value> {
        let mut kind = rule.home.kind;
        let mut meeting = Value::Nothing;
        let (event, part) = match rule.event {
            Event::Tick => ("tick", None),
            Event::Display => ("display", None),
            Event::Condition(part) => ("when", Some(part)),
            Event::Every(part) => ("every", Some(part)),
            Event::After(part) => ("after", Some(part)),
            Event::Lifetime(part) => ("lifetime", Some(part)),
            Event::Spawned(name) => {
                let named = name.map_or(kind, |name| self.kind_named(&name.text, rule.home));
                kind = Some(named.ok_or_else(|| {
                    self.fail("only an actor is spawned", "write `when bullet spawned`")
                })?);
                ("spawned", None)
            }
            Event::Meeting(written, object) => {
                let event;
                (event, kind, meeting) = self.meeting(written, rule.home)?;
                (event, Some(object))
            }
        };
        Ok(record! {
            event: event,
            site: Value::Site(rule.head),
            kind: kind.map(Value::Kind),
            owner: rule.home.kind.map(Value::Kind),
            scene: rule.home.scene.map(scene_symbol),
            state: rule.home.state.map(state_symbol),
            part: part.map(Value::Function),
            run: rule.run.map(Value::Function),
            meeting: meeting,
        })
    }

    fn kind_named(&self, name: &str, home: Home) -> Option<KindId> {
        match self.program.names.get(name).map(|found| found.entity) {
            Some(Entity::Kind(kind)) => Some(kind),
            _ => home.kind.filter(|_| name == "self"),
        }
    }

    /// An actor's kind, and the name of one of its zones.
    fn party(&mut self, expr: &'a Expr, home: Home) -> Outcome<Option<(KindId, Value)>> {
        let Some(kind) = root_name(expr).and_then(|name| self.kind_named(name, home)) else {
            return Ok(None);
        };
        let ExprKind::Member(_, zone) = &expr.kind else { return Ok(Some((kind, Value::Nothing))) };
        let declared = &self.program.kinds[kind];
        if !matches!(
            declared.scope.get(zone.text.as_str()).map(|found| found.entity),
            Some(Entity::Region(..))
        ) {
            let hint = super::names::suggestion(&zone.text, declared.scope.keys().copied());
            return Err(self.fail_at(
                zone.span,
                format!("`{}` has no zone `{}`", declared.name.text, zone.text),
                &hint,
            ));
        }
        Ok(Some((kind, zone.text.as_str().into())))
    }

    /// The rule's event, the kind in whose turn it fires, and the details.
    fn meeting(
        &mut self,
        written: &'a Meeting,
        home: Home,
    ) -> Outcome<(&'static str, Option<KindId>, Value)> {
        let Some((subject, zone)) = self.party(&written.subject, home)? else {
            let found = self.value(&written.subject)?;
            let message =
                format!("a rule starts with an actor, but this is {}", self.describe(&found));
            return Err(self.fail_at(
                written.subject.span,
                message,
                "put the actor first: `when hero touches coin`",
            ));
        };
        let other = self.party(&written.object, home)?;
        if home
            .kind
            .is_some_and(|own| own != subject && other.as_ref().is_none_or(|other| other.0 != own))
        {
            return Err(self.fail(
                "this rule is not about the actor that it stands in",
                "move it out of the actor",
            ));
        }
        let object = if other.is_some() { Value::Nothing } else { self.value(&written.object)? };
        let event = match (written.verb, other.is_some(), self.type_name(&object)) {
            (Verb::Touches | Verb::Overlaps | Verb::Bumps, true, _) => "pair",
            (Verb::Touches | Verb::Overlaps, _, "tile" | "tag") => "tile",
            (Verb::Touches | Verb::Overlaps, _, "colour") => "colour",
            (Verb::Touches | Verb::Overlaps, _, "Area") => "region",
            (Verb::Bumps, _, "tile" | "tag") => "wall",
            (Verb::Bumps, _, "Edge") => "edge",
            (Verb::Leaves, _, "Area" | "map") => "leaves",
            (verb, ..) => {
                let wanted = match verb {
                    Verb::Bumps => "an actor, a solid tile, a tag or the `edge`",
                    Verb::Leaves => "a region, a map, the `world` or the `screen`",
                    _ => "an actor, a zone, a tile, a tag, a colour or a region",
                };
                let found = other.map_or(object, |(kind, _)| Value::Kind(kind));
                return self.within_expression(written.object.span, |this| {
                    Err(this.mismatch(wanted, &found))
                });
            }
        };
        let is_everywhere = self.type_name(&object) == "map"
            || matches!(written.object.as_name(), Some("world" | "screen"));
        let details = record! {
            subject: Value::Kind(subject),
            zone: zone,
            other: other.as_ref().map(|other| Value::Kind(other.0)),
            other_zone: other.map(|other| other.1),
            lasting: written.lasting,
            swept: written.verb != Verb::Overlaps,
            bumps: written.verb == Verb::Bumps,
            everywhere: is_everywhere,
        };
        Ok((event, Some(subject).filter(|_| event != "pair"), details))
    }

    pub fn scenes(&self) -> Value {
        let scenes = self.program.scenes.iter();
        scenes.map(|(id, scene)| record! { id: scene_symbol(id), run: scene.script.map(Value::Function) }).collect()
    }

    /// The scene that the game begins in. The unnamed one comes after all the others.
    pub fn first_scene(&mut self, has_map: bool) -> Value {
        let program = self.program;
        let unnamed = Value::symbol(Family::Scene, program.scenes.len());
        let first = self.symbol(Family::Scene, "start").unwrap_or(Value::symbol(Family::Scene, 0));
        let has_stage =
            has_map || program.kinds.values().any(|kind| kind.properties.contains_key("at"));
        if has_stage
            && program.first_scene_comes_later
            && self.symbol(Family::Scene, "start").is_none()
            && !self.facts.has("a scene sets the stage")
        {
            unnamed
        } else {
            first
        }
    }

    pub fn note_call(&mut self, id: FnId, arguments: &[Value]) {
        let function = &self.program.functions[id];
        if !function.home.library {
            self.facts.raise(("called", id));
        } else if function.name == "show"
            && self.context() == Role::Scene
            && arguments.iter().any(|shown| self.type_name(shown) == "map")
        {
            self.facts.raise("a scene sets the stage");
        }
    }

    /// Finds the mistakes in what the game declares but has no use for yet.
    pub fn visit_declarations(&mut self) {
        self.rules().ok();
        for kind in self.program.kinds.ids() {
            self.about(kind).ok();
        }
        for (id, declared) in self.program.variables.iter() {
            if !declared.home.library && !self.is_field(id) {
                self.variable(id, None).ok();
            }
        }
    }

    pub fn warn_of_unused(&mut self) {
        for (id, function) in self.program.functions.iter() {
            if !function.home.library
                && function.role == Role::Plain
                && !self.facts.has(("called", id))
            {
                self.diagnostics.push(Diagnostic::warning(
                    function.span,
                    format!("`{}` is never called, so it has not been checked", function.name),
                ));
            }
        }
        for (id, kind) in self.program.kinds.iter() {
            if !self.facts.has([Value::from("born"), Value::Kind(id)].as_slice()) {
                let warning = Diagnostic::warning(
                    kind.name.span,
                    format!("`{}` never appears", kind.name.text),
                );
                self.diagnostics
                    .push(warning.hint(
                        "give it an `at X, Y` line, `spawn` it, or put it in a map's legend",
                    ));
            }
        }
    }
}
