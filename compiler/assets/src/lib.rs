//! Pictures, fonts and maps, imported and packed for the video chip.
