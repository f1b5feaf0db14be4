//! The run-time stack of loops and subroutines.

use crate::rig::Rig;
use crate::started;

fn stack() -> Rig {
    started(&["loop_push", "loop_pop", "loop_find", "control_pop"], &[("control_depth", 100)])
}

fn error(rig: &mut Rig, routine: &str, arguments: &[u16]) -> u8 {
    rig.call_unless(routine, arguments, &["basic_error"]).expect_err("it fails").de as u8
}

#[test]
fn a_subroutine_hides_the_loops_outside_it() {
    let mut rig = stack();
    for (counter, word) in [(1, 100), (2, 200), (3, 300), (2, 200)] {
        rig.call("loop_push", &[counter, word]);
    }
    assert_eq!(error(&mut rig, "loop_find", &[3]), 1);
    rig.call("control_push", &[500]);
    assert_eq!(error(&mut rig, "loop_find", &[0]), 1);
    rig.call("loop_push", &[1, 600]);
    assert_eq!(rig.call("control_pop", &[]).results, [500]);
    assert_eq!(rig.call("loop_find", &[0]).results, [200]);
    assert_eq!(rig.call("loop_find", &[1]).results, [100]);
    rig.call("loop_pop", &[]);
    assert_eq!(error(&mut rig, "loop_find", &[0]), 1);
    assert_eq!(error(&mut rig, "control_pop", &[]), 3);
}

#[test]
fn a_full_stack_keeps_its_newer_half() {
    let mut rig = stack();
    (0..3001).for_each(|word| drop(rig.call("control_push", &[word])));
    for word in (2950..3001).rev() {
        assert_eq!(rig.call("control_pop", &[]).results, [word]);
    }
    assert_eq!(error(&mut rig, "control_pop", &[]), 7);
}
