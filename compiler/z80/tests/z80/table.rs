#![expect(clippy::disallowed_methods, reason = "runs pasmo")]
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

use std::collections::BTreeSet;
use std::process::Command;

use msxc_z80::{
    Alu, BitOp, Condition, Expr, Flow, Instruction, Operand, Plain, Port, Reg8, Reg16, RegSet,
    Shift, Symbols,
};
use z80emu::{Z80NMOS, disasm};

use crate::cpu::{self, START, State};

fn every_instruction() -> Vec<Instruction> {
    use Instruction as I;
    let mut operands = vec![Operand::from(200), Operand::Absolute(0x2345.into())];
    operands.extend(Reg8::ALL.iter().map(|&register| Operand::Byte(register)));
    let mut all: Vec<_> = Plain::ALL.iter().map(|&plain| I::Plain(plain)).collect();
    for &pair in Reg16::ALL {
        operands.extend([pair.into(), Operand::At(pair), Operand::Indexed(pair, (-7).into())]);
        all.extend([I::Push(pair), I::Pop(pair), I::JpAt(pair), I::ExSp(pair)]);
        for &op in Alu::ALL {
            all.extend(Reg16::ALL.iter().map(|&from| I::Alu16(op, pair, from)));
        }
    }
    for operand in &operands {
        let it = || operand.clone();
        all.extend([I::Inc(it()), I::Dec(it())]);
        all.extend(operands.iter().map(|from| I::Ld(it(), from.clone())));
        all.extend(Alu::ALL.iter().map(|&op| I::Alu(op, it())));
        all.extend(Shift::ALL.iter().map(|&op| I::Shift(op, it())));
        for &op in BitOp::ALL {
            all.extend((0..8).map(|bit| I::Bit(op, bit.into(), it())));
        }
    }
    let near = || Expr::from(START + 20);
    for test in Condition::ALL.iter().copied().map(Some).chain([None]) {
        all.extend([I::Jp(test, near()), I::Call(test, near()), I::Ret(test)]);
        all.extend(test.is_none_or(Condition::is_relative).then(|| I::Jr(test, near())));
    }
    for &register in Reg8::ALL {
        for port in [Port::C, Port::Fixed(0x98.into())] {
            all.extend([I::In(register, port.clone()), I::Out(port, register)]);
        }
    }
    all.extend((0..=255).map(I::Rst).chain([I::Djnz(near())]));
    all.retain(Instruction::is_valid);
    all
}

fn encode(instruction: &Instruction) -> Vec<u8> {
    let mut bytes = Vec::new();
    let value_of = |value: &Expr| Symbols::default().evaluate(value, START.into());
    instruction.encode(START, &value_of, &mut bytes).unwrap();
    bytes
}

#[test]
fn each_encoding_is_distinct_and_disassembles_to_its_instruction() {
    let all = every_instruction();
    let encodings: BTreeSet<_> = all.iter().map(encode).collect();
    // 696 are documented, and 92 use the halves of ix and iy.
    assert_eq!((all.len(), encodings.len()), (788, 788));
    for instruction in all {
        let bytes = encode(&instruction);
        let seen = disasm::disasm_memory_once::<Z80NMOS>(START, &bytes).unwrap();
        let text = format!("{} {}", seen.mnemonic, seen.args).to_lowercase();
        assert_eq!(text.parse(), Ok(instruction.clone()), "{text}");
        assert_eq!(instruction.to_string().parse(), Ok(instruction.clone()));
        assert_eq!([seen.code.len(), bytes.len()], [instruction.size() as usize; 2], "{text}");
    }
}

fn random_state(random: &mut fastrand::Rng) -> State {
    // Counters near zero end loops. No pointer comes near the code.
    let mut state: State = std::array::from_fn(|_| random.u8(0x20..));
    // Two bits of f mean nothing.
    state[1] &= 0xD7;
    if random.bool() {
        (state[2], state[3]) = (random.u8(..2), 1);
    }
    state
}

#[test]
fn cycles_and_effects_are_those_of_the_processor() {
    let mut random = fastrand::Rng::with_seed(3);
    let members = cpu::members();
    for instruction in every_instruction() {
        let (code, effects) = (encode(&instruction), instruction.effects());
        let mut cycles = BTreeSet::new();
        for _ in 0..40 {
            let (before, mut other) = (random_state(&mut random), random_state(&mut random));
            for &(_, index, mask) in members.iter().filter(|it| effects.reads.contains(it.0)) {
                other[index] = other[index] & !mask | before[index] & mask;
            }
            let (run, twin) = (cpu::run(&code, before), cpu::run(&code, other));
            // `djnz` owns up to the flags that its long form changes.
            let spared = if code[0] == 0x10 { RegSet::FLAGS } else { RegSet::NONE };
            for &(member, index, mask) in &members {
                let is_written = (effects.writes - spared).contains(member);
                let expected = if is_written { twin.state[index] } else { before[index] };
                assert_eq!(run.state[index] & mask, expected & mask, "{instruction}: {member:?}");
            }
            let goes_on = run.next == START + code.len() as u16 || run.next == START;
            assert!(goes_on || effects.flow != Flow::Next, "{instruction}");
            assert!(effects.reads_memory || !run.has_read, "{instruction}");
            assert!(effects.writes_memory || run.stores.is_empty(), "{instruction}");
            assert!(effects.external || run.outputs.is_empty(), "{instruction}");
            assert_eq!((run.next, run.stores, run.outputs), (twin.next, twin.stores, twin.outputs));
            cycles.insert(run.cycles);
        }
        let expected = BTreeSet::from([instruction.cycles(), instruction.cycles_not_taken()]);
        assert_eq!(cycles, expected, "{instruction}");
    }
}

#[test]
#[ignore = "needs pasmo"]
fn pasmo_reads_our_text_as_the_same_bytes() {
    let mut text = format!(" org {START}\n");
    let mut bytes = Vec::new();
    for mut instruction in every_instruction() {
        bytes.extend(encode(&instruction));
        if let Instruction::Jr(_, to) | Instruction::Djnz(to) = &mut instruction {
            *to = Expr::Here + 20;
        }
        text += &format!(" {instruction}\n");
    }
    for name in ["end", "High", "a", "A$", "2nd", "balão", "x\n db 1", ".dot", "nz", "a?"] {
        let symbol = msxc_z80::Symbol::from(name);
        let value = (Expr::from(symbol.clone()) - 1).high() + Expr::from(symbol.clone()).low();
        text += &format!("{symbol} equ 4321h\n {}\n", Instruction::ld(Reg8::A, value));
        bytes.extend([0x3E, 0x43 + 0x21]);
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.asm"), text).unwrap();
    let pasmo =
        Command::new("pasmo").args(["--bin", "all.asm", "all.bin"]).current_dir(&folder).status();
    assert!(pasmo.unwrap().success());
    assert_eq!(std::fs::read(folder.path().join("all.bin")).unwrap(), bytes);
}
