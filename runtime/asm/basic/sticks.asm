; STICK, STRIG, PDL and PAD.

cursor_key_row equ 8

; STICK(a): 0 at rest, or 1 for up and so on clockwise.
routine basic_stick in(a) out(a) clobbers(f, c, hl) novideo
        sub 1
        jr c,.keys
        cp 2
        jp nc,illegal_function_call
        call joystick_read
        and 0Fh
        jr .direction
.keys:  ld a,cursor_key_row
        call keyboard_row
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        or 10h
.direction:
        add a,low .directions
        ld l,a
        adc a,high .directions
        sub l
        ld h,a
        ld a,(hl)
        ret
.directions:
        db 0, 1, 5, 0, 7, 8, 6, 7, 3, 2, 4, 3, 0, 1, 5, 0       ; up, down, left, right
        db 0, 7, 1, 8, 5, 6, 0, 7, 3, 0, 2, 1, 4, 5, 3, 0       ; left, up, down, right

; STRIG(a): 255 while it is down.
routine basic_strig in(a) out(a) clobbers(f, bc) novideo
        sub 1
        jr c,.space
        cp 4
        jp nc,illegal_function_call
        ld b,a
        and 1
        call joystick_read
        bit 1,b
        jr z,.first
        rrca
.first: and 10h
        add a,0FFh
        sbc a,a
        ret
.space: ld a,cursor_key_row
        call keyboard_row
        rrca
        sbc a,a
        ret

; PDL(a), as with no paddle plugged in.
routine basic_pdl in(a) out(a) clobbers(f) novideo
        dec a
        cp 12
        jp nc,illegal_function_call
        ld a,255
        ret

; PAD(a), as with no touch pad plugged in.
routine basic_pad in(a) out(hl) clobbers(f) novideo
        cp 8
        jp nc,illegal_function_call
        ld hl,0
        ret
