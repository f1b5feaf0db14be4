//! A deliberately faulty cartridge for each check, beside its nearest sound twin.

use msxc_emu::{Config, FaultKind};

use crate::boot;

const DRAWING: &str = "ei / halt / di / ld b,0 / pause: ex (sp),hl / ex (sp),hl / ex (sp),hl / ex (sp),hl / djnz pause";
const BLANK: &str = "ei / halt / di";

fn faults(code: &str) -> Vec<FaultKind> {
    let mut machine = boot(&Config::default(), code);
    machine.guard_stack(0xE000);
    machine.run_frames(12);
    machine.faults().iter().map(|fault| fault.kind).collect()
}

#[test]
fn vram_accessed_too_fast() {
    let copy = |when: &str, how: &str| faults(&format!("{when} / ld hl,0 / ld bc,0898h / {how}"));
    assert_eq!(copy(DRAWING, "otir"), [FaultKind::VramTooFast { gap: 23, needed: 29 }]);
    assert_eq!(copy(DRAWING, "next: outi / jp nz,next"), []);
    assert_eq!(copy(BLANK, "outi / outi"), []);
    assert_eq!(
        copy("call 6Ch / di", "outi / outi"),
        [FaultKind::VramTooFast { gap: 18, needed: 20 }]
    );
}

#[test]
fn a_read_too_soon_after_its_address() {
    let read = format!("{DRAWING} / xor a / out (99h),a / out (99h),a / in a,(98h)");
    assert_eq!(faults(&read), [FaultKind::VramTooFast { gap: 12, needed: 29 }]);
}

#[test]
fn an_address_too_soon_after_a_write() {
    let write = |pause: &str| faults(&format!("{DRAWING} / out (98h),a / {pause} / out (99h),a"));
    assert_eq!(write("ld a,0 / ld a,0"), [FaultKind::AddressTooSoon { gap: 28, needed: 29 }]);
    assert_eq!(write("inc hl / nop / nop"), []);
}

#[test]
fn an_address_split_by_an_interrupt() {
    let addresses = |guard: &str| {
        faults(&format!(
            "next: {guard} / xor a / out (99h),a / ex (sp),hl / ex (sp),hl / out (99h),a / ei / jr next"
        ))
    };
    assert_eq!(addresses("nop").first(), Some(&FaultKind::AddressSplit));
    assert_eq!(addresses("di"), []);
}

#[test]
fn unsafe_bits_in_psg_register_7() {
    let mixer = |value: u8| faults(&format!("ld a,7 / ld e,{value} / call 93h"));
    assert_eq!(mixer(0x38), [FaultKind::UnsafePsgDirections(0x38)]);
    assert_eq!(mixer(0xF8), [FaultKind::UnsafePsgDirections(0xF8)]);
    assert_eq!(mixer(0xBE), []);
}

#[test]
fn a_read_of_uninitialised_ram() {
    assert_eq!(faults("ld (0C000h),a / ld hl,(0C000h)"), [FaultKind::UninitialisedRead(0xC001)]);
    assert_eq!(faults("ld (0C000h),hl / ld hl,(0C000h)"), []);
    assert_eq!(faults("jp 0C000h").first(), Some(&FaultKind::UninitialisedRead(0xC000)));
}

#[test]
fn the_stack_running_into_data() {
    assert_eq!(faults("ld sp,0E003h / push hl / push hl"), [FaultKind::StackInData(0xDFFF)]);
    assert_eq!(faults("ld sp,0E004h / push hl / push hl / ld (0DFFEh),hl"), []);
}

#[test]
fn a_halt_with_interrupts_off() {
    assert_eq!(faults("di / halt"), [FaultKind::EndlessHalt]);
    assert_eq!(faults("ld bc,0C001h / call 47h / halt"), [FaultKind::EndlessHalt]);
    assert_eq!(faults("ei / halt"), []);
}

#[test]
fn a_missing_bios_entry_is_named_with_its_caller() {
    let machine = crate::run("nop / call 0120h", 1);
    let [fault] = machine.faults() else { panic!("{:?}", machine.faults()) };
    assert_eq!(fault.kind.to_string(), "the built-in firmware does not have SETC (0120h)");
    assert_eq!(fault.callers[0].address, 0x4011);
    assert!(faults("ret")[0].to_string().contains("INIT returns"));
}
