//! The periods of a module's 96 notes, which depend on its table and on the tracker's version.

pub const HIGHEST_NOTE: u8 = 95;

#[derive(Clone, Copy)]
pub struct Tuning {
    /// Twice the periods of the first octave, which the others halve.
    doubled: [u16; 12],
    rounds: bool,
    /// Notes that the tracker has otherwise.
    exceptions: &'static [(u8, u16)],
}

#[rustfmt::skip]
impl Tuning {
    pub fn new(table: u8, version: u8) -> Self {
        let (doubled, rounds, exceptions): (_, _, &[_]) = match (table, version) {
            (0, ..=3) => ([6210, 5862, 5532, 5222, 4928, 4652, 4390, 4144, 3912, 3692, 3484, 3290], false, &[]),
            (0, _) => ([6211, 5862, 5533, 5222, 4929, 4653, 4391, 4145, 3912, 3693, 3485, 3290], true, &[(94, 13), (95, 12)]),
            (1, _) => ([7664, 7200, 6848, 6400, 6064, 5712, 5392, 5088, 4800, 4544, 4272, 4032], false, &[(23, 1021), (46, 266)]),
            (2, ..=3) => ([6779, 6399, 6039, 5699, 5380, 5079, 4792, 4524, 4271, 4032, 3804, 3591], true,
                &[(65, 80), (70, 60), (78, 38), (79, 36), (80, 34), (83, 29), (84, 27), (85, 26), (86, 25), (87, 24)]),
            (2, _) => ([6688, 6313, 5959, 5624, 5309, 5011, 4729, 4464, 4213, 3977, 3754, 3543], true, &[(93, 15), (94, 14), (95, 13)]),
            (_, ..=3) => ([6580, 6211, 5862, 5533, 5222, 4929, 4653, 4392, 4145, 3912, 3693, 3485], true, &[(95, 13)]),
            (_, _) => ([6580, 6211, 5862, 5533, 5222, 4929, 4653, 4391, 4145, 3912, 3693, 3485], true, &[(95, 13)]),
        };
        Self { doubled, rounds, exceptions }
    }
}

impl Tuning {
    pub fn period(&self, note: u8) -> i16 {
        let doubled = self.doubled[usize::from(note % 12)] >> (note / 12);
        let exception = self.exceptions.iter().find(|exception| exception.0 == note);
        exception.map_or((doubled + u16::from(self.rounds)) / 2, |exception| exception.1) as i16
    }
}
