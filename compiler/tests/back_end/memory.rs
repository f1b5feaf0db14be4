//! Speed must not cost a program the smallest machine that it fits.

use std::fmt::Write;

use msxc::Options;
use msxc_source::Sources;

#[test]
fn aligning_busy_arrays_gives_way_to_16_kb_of_ram() {
    let (mut globals, mut stores) = ("ram @bulk: byte[9000] exported\n".to_owned(), String::new());
    for array in 0..30 {
        _ = writeln!(globals, "ram @busy{array}: byte[8]");
        _ = writeln!(stores, "store @busy{array}[v1], v0");
    }
    let main = "function @main() -> () exported\nb0:\njump b1\nb1:\nv0: byte = in 45b\nv1: byte = and v0, 7b";
    let module =
        msxc_ir::parse(&format!("{globals}{main}\n{stores}store @bulk[0b], v0\njump b1\n"))
            .unwrap();
    let build = msxc::assemble(module, &Options::default(), &Sources::default()).expect("it links");
    assert!(!build.cartridge.budget.needs_32_kb());
}
