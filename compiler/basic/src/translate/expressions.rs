//! Operators, conversions and `FN`.

use msxc_source::Diagnostic;

use super::variables::kind_of;
use super::{Attempt, Translator, Typed, cost};
use crate::expr::{Expr, Op, VariableId, call};
use crate::fault::Fault;
use crate::flow::resolve;
use crate::graph::Action;
use crate::runtime::Gives;
use crate::syntax::ast::{self, Definition, Kind, Name, Operator, Statement};
use crate::syntax::keyword::Keyword as K;
use crate::syntax::{Part, Token};

/// The most operations in a statement once its `FN` calls are expanded.
const LARGEST_STATEMENT: u32 = 2000;
const DEEPEST_FN: usize = 12;

/// Whether some of a statement is evaluated ahead of, or out of turn with, the rest.
pub(super) fn runs_ahead(part: &Part) -> bool {
    let reorders = |token: &Token| matches!(token, Token::Keyword(K::Fn | K::Circle | K::Instr));
    part.tokens.iter().any(reorders) || matches!(part.statement, Statement::Replace { .. })
}

impl<'a> Translator<'a> {
    pub(super) fn value(&mut self, expr: &ast::Expr) -> Attempt<Typed> {
        self.size += 1;
        let value = match expr {
            ast::Expr::Number(number, kind) => self.literal((*number).into(), *kind),
            ast::Expr::Text(text) if text.len() > 255 => return Err(Fault::StringTooLong),
            ast::Expr::Text(text) => self.literal(Op::Literal(text.clone()).of([]), Kind::Text),
            ast::Expr::TooLarge => return Err(Fault::Overflow),
            ast::Expr::Variable(reference) => match self.parameter(reference) {
                Some(argument) => argument,
                None => self.target(reference)?,
            },
            ast::Expr::Parenthesised(inner) => {
                self.cost += cost::PARENTHESES;
                self.value(inner)?
            }
            ast::Expr::Negate(inner) => {
                self.cost += cost::UNARY;
                let Typed { expr, kind } = self.number(inner)?;
                Typed { expr: Op::Negate.of([expr]), kind }
            }
            ast::Expr::Not(inner) => {
                self.cost += cost::UNARY;
                Typed { expr: not(self.integer(inner)?), kind: Kind::Integer }
            }
            ast::Expr::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            ast::Expr::Builtin(keyword, arguments) => self.builtin(*keyword, arguments)?,
            ast::Expr::Fn(name, arguments) => self.apply(*name, arguments)?,
            ast::Expr::Usr(index, argument) => self.usr(*index, argument)?,
            ast::Expr::Point(at) => self.pixel(at)?,
            ast::Expr::Varptr(reference) => self.varptr(reference)?,
        };
        Ok(if self.in_turn && !value.expr.is_repeatable() {
            self.keep("result", value)
        } else {
            value
        })
    }

    fn literal(&mut self, expr: Expr, kind: Kind) -> Typed {
        self.cost += cost::literal(kind);
        Typed { expr, kind }
    }

    pub(super) fn number(&mut self, expr: &ast::Expr) -> Attempt<Typed> {
        Some(self.value(expr)?).filter(|value| value.kind != Kind::Text).ok_or(Fault::TypeMismatch)
    }

    pub(super) fn text(&mut self, expr: &ast::Expr) -> Attempt<Expr> {
        let value = self.value(expr)?;
        Ok(self.converted(value, Kind::Text)?.expr)
    }

    pub(super) fn truncated(&mut self, value: Typed, conversion: Op) -> Attempt<Expr> {
        match value.kind {
            Kind::Text => return Err(Fault::TypeMismatch),
            Kind::Integer => {}
            Kind::Single | Kind::Double => self.cost += cost::TO_INTEGER,
        }
        Ok(conversion.of([value.expr]))
    }

    pub(super) fn integer(&mut self, expr: &ast::Expr) -> Attempt<Expr> {
        let value = self.value(expr)?;
        self.truncated(value, Op::ToInteger)
    }

    pub(super) fn address(&mut self, expr: &ast::Expr) -> Attempt<Expr> {
        let value = self.value(expr)?;
        self.truncated(value, Op::ToAddress)
    }

    pub(super) fn byte(&mut self, expr: &ast::Expr) -> Attempt<Expr> {
        Ok(self.integer(expr)?.below(256))
    }

    pub(super) fn byte_or(
        &mut self,
        expr: Option<&ast::Expr>,
        default: impl Into<Expr>,
    ) -> Attempt<Expr> {
        expr.map_or_else(|| Ok(default.into()), |expr| self.byte(expr))
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Attempt<Typed> {
        let (a, b) = (self.value(left)?, self.value(right)?);
        let kind = a.kind.max(b.kind);
        self.cost += cost::operator(operator, kind, right);
        if (a.kind == Kind::Text) != (b.kind == Kind::Text) {
            return Err(Fault::TypeMismatch);
        }
        let (op, kind) = match (operator, kind) {
            (Operator::Add, Kind::Text) => {
                let operands = [a.expr.descriptor(), b.expr.descriptor()];
                return Ok(Typed { expr: call("string_concat", Gives::Text, operands), kind });
            }
            (Operator::Compare(relation), Kind::Text) => (Op::CompareText(relation), Kind::Integer),
            (_, Kind::Text) => return Err(Fault::TypeMismatch),
            (Operator::Compare(relation), _) => (Op::Compare(relation), Kind::Integer),
            (Operator::Add, _) => (Op::Add, kind),
            (Operator::Subtract, _) => (Op::Subtract, kind),
            (Operator::Multiply, _) => (Op::Multiply, kind),
            (Operator::Divide, _) => (Op::Divide, Kind::Double),
            (Operator::Power, _) => (Op::Power, kind),
            _ => return self.integer_operation(operator, a, b),
        };
        if a.kind.max(b.kind) != Kind::Integer || operator == Operator::Divide {
            let integers = [a.kind, b.kind].into_iter().filter(|&kind| kind == Kind::Integer);
            self.cost += cost::TO_DECIMAL * integers.count() as u32;
        }
        Ok(Typed { expr: op.of([a.expr, b.expr]), kind })
    }

    fn integer_operation(&mut self, operator: Operator, a: Typed, b: Typed) -> Attempt<Typed> {
        let (a, b) = (self.truncated(a, Op::ToInteger)?, self.truncated(b, Op::ToInteger)?);
        let expr = match operator {
            Operator::Quotient => Op::Quotient.of([a, b]),
            Operator::Remainder => Op::Remainder.of([a, b]),
            Operator::And => Op::And.of([a, b]),
            Operator::Or => Op::Or.of([a, b]),
            Operator::Eqv => not(Op::Xor.of([a, b])),
            Operator::Imp => Op::Or.of([not(a), b]),
            _ => Op::Xor.of([a, b]),
        };
        Ok(Typed { expr, kind: Kind::Integer })
    }

    /// An `FN` sees its own parameters, but not those of the one that called it.
    fn parameter(&self, reference: &ast::Reference) -> Option<Typed> {
        let name = self.resolve(reference.name);
        let scope = self.scopes.last().filter(|_| reference.subscripts.is_empty())?;
        scope.iter().find(|(parameter, _)| *parameter == name).map(|(_, value)| value.clone())
    }

    /// Every `DEF FN` that can give this name a meaning.
    fn definitions(&self, name: Name) -> Vec<&'a Definition> {
        let flow = self.flow;
        let mut found = Vec::new();
        for site in flow.definitions.iter().map(|&site| &flow.sites[site]) {
            if let Some(Statement::DefFn(definition)) = flow.steps.all[site.step].statement()
                && resolve(&flow.types[site.types], definition.name) == name
                && !found.contains(&definition)
            {
                found.push(definition);
            }
        }
        found
    }

    /// Holds which of its definitions a name has now, counted from 1.
    fn definition_variable(&mut self, name: Name) -> VariableId {
        self.named(format!("FN{name} definition"), Kind::Integer)
    }

    pub(super) fn define(&mut self, definition: &Definition) {
        let name = self.resolve(definition.name);
        let index = self.definitions(name).iter().position(|&known| known == definition);
        let current = self.definition_variable(name);
        self.set(current, index.map_or(0, |index| index as i32 + 1));
    }

    fn apply(&mut self, name: Name, arguments: &[ast::Expr]) -> Attempt<Typed> {
        self.cost += cost::FN;
        let name = self.resolve(name);
        let current = self.definition_variable(name);
        self.require(current.into(), Fault::UndefinedFunction);
        let arguments: Vec<_> = arguments.iter().map(|a| self.value(a)).collect::<Attempt<_>>()?;
        let definitions = match &self.definitions(name)[..] {
            [] => return Err(Fault::UndefinedFunction),
            [only] => return self.expand(name, only, &arguments),
            several => several.to_vec(),
        };
        self.temporaries += 1;
        let result = self.named(format!("FN{name} result {}", self.temporaries), kind_of(name));
        let after = self.node();
        let mut cases = vec![after];
        for definition in definitions {
            cases.push(self.aside(
                |translator| match translator.expand(name, definition, &arguments) {
                    Ok(value) => {
                        translator.set(result, value.expr);
                        translator.jump(after);
                    }
                    Err(fault) => translator.fail(fault),
                },
            ));
        }
        self.close(Action::Switch(current.into()), cases);
        self.open = after;
        Ok(Typed { expr: result.into(), kind: kind_of(name) })
    }

    fn expand(
        &mut self,
        name: Name,
        definition: &Definition,
        arguments: &[Typed],
    ) -> Attempt<Typed> {
        if self.size > LARGEST_STATEMENT {
            let message =
                format!("its FN calls make this over {LARGEST_STATEMENT} operations long");
            self.report(Diagnostic::error(self.here().span, message).hint("split it up"));
            return Err(Fault::StringTooLong);
        }
        if self.scopes.len() >= DEEPEST_FN {
            return Err(Fault::OutOfMemory);
        }
        if definition.parameters.len() != arguments.len() {
            return Err(Fault::Syntax);
        }
        let mut scope = Vec::new();
        for (&parameter, argument) in definition.parameters.iter().zip(arguments) {
            let parameter = self.resolve(parameter);
            let mut argument = self.converted(argument.clone(), kind_of(parameter))?;
            if !argument.expr.args.is_empty() || matches!(argument.expr.op, Op::System(_)) {
                argument = self.keep(&format!("FN{name} {parameter}"), argument);
            }
            scope.push((parameter, argument));
        }
        self.scopes.push(scope);
        let value = self.value(&definition.body);
        self.scopes.pop();
        let value = self.converted(value?, kind_of(name))?;
        // Expressions nest no deeper than one line can, however deeply functions do.
        Ok(if self.scopes.is_empty() { value } else { self.keep(&format!("FN{name}"), value) })
    }
}

fn not(operand: Expr) -> Expr {
    Op::Xor.of([operand, (-1).into()])
}
