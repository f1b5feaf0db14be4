; Keys and joysticks. In what these return, a set bit is a pressed key.

psg_select_port equ 0A0h
psg_write_port equ 0A1h
psg_read_port equ 0A2h
keyboard_columns equ 0A9h
keyboard_select equ 0AAh

; Reads row a, 0 to 10. Where an interrupt hook scans the keyboard it must put the row back.
routine keyboard_row in(a) out(a) clobbers(f, c) novideo
        ld c,a
        in a,(keyboard_select)
        and 0F0h
        or c
        out (keyboard_select),a
        in a,(keyboard_columns)
        cpl
        ret

; Reads joystick a, 0 or 1: up, down, left, right, A and B from bit 0. Turns interrupts on.
routine joystick_read in(a) out(a) clobbers(f, c) novideo
        rrca
        rrca
        or 0Fh
        ld c,a
        ld a,15
        di
        out (psg_select_port),a
        in a,(psg_read_port)
        and 0B0h
        or c
        out (psg_write_port),a
        ld a,14
        out (psg_select_port),a
        ei
        in a,(psg_read_port)
        cpl
        and 3Fh
        ret
