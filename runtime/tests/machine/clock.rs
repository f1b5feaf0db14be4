//! The pace clock.

use msxc_emu::{CYCLES_PER_SECOND, Config, Rate};

use crate::rig::Setup;

const UNITS_IN_A_SECOND: f64 = 256.0 * 59.92;

/// The seconds that these calls take.
fn seconds(rate: Rate, speed: i32, calls: &[(&str, u16)]) -> f64 {
    let keep = &["pace_wait", "pace_charge"];
    let (constants, config) = (&[("basic_speed", speed)], Config { rate, ..Config::default() });
    let mut rig = Setup { keep, constants, config, ..Setup::default() }.boot();
    rig.interrupts = true;
    let cycles: u64 = calls.iter().map(|&(name, units)| rig.call(name, &[units]).cycles).sum();
    cycles as f64 / CYCLES_PER_SECOND as f64
}

#[test]
fn waits_add_up_to_real_time_at_any_rate_speed_and_step() {
    for rate in [Rate::Hz50, Rate::Hz60] {
        for (speed, step) in [(1, 20), (1, 300), (2, 70), (4, 6000)] {
            let count = 30_000 / usize::from(step);
            let expected = 30_000.0 / UNITS_IN_A_SECOND / f64::from(speed);
            let taken = seconds(rate, speed, &vec![("pace_wait", step); count]);
            assert!((taken - expected).abs() < 0.04, "{rate:?} {speed} {step}: {taken}");
        }
    }
}

#[test]
fn a_wait_shorter_than_a_frame_is_kept() {
    let after = |units| seconds(Rate::Hz60, 1, &[("pace_wait", 600), ("pace_wait", units)]);
    let taken = (after(60) - after(0)) * UNITS_IN_A_SECOND;
    assert!((54.0..66.0).contains(&taken), "{taken}");
}

#[test]
fn unfelt_work_owes_half_a_second_at_most() {
    let calls = [vec![("pace_charge", 16_000); 9], vec![("pace_wait", 0)]].concat();
    let taken = seconds(Rate::Hz60, 1, &calls);
    assert!((0.47..0.53).contains(&taken), "{taken}");
}
