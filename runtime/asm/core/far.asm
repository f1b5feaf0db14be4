; Data that may lie in a bank. Each routine takes an ordinary address or, in a MegaROM, a handle.

; Reads the byte de bytes into the data at hl.
routine far_byte in(hl, de) out(a) clobbers(f, de, hl) novideo
        add hl,de
        ld a,(hl)
        ret

; Reads the word de bytes into the data at hl.
routine far_word in(hl, de) out(hl) clobbers(af, bc, de) novideo
        add hl,de
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

variable far_address 2

; Chooses the byte de bytes into the data at hl, for the `far_read` or `far_send` that follows.
routine far_seek in(hl, de) clobbers(af, de, hl) novideo
        add hl,de
        ld (far_address),hl
        ret

; Copies bc bytes to de.
routine far_read in(de, bc) clobbers(af, bc, de, hl) novideo
        ld hl,(far_address)
        ldir
        ret

; Copies bc bytes to the current address of VRAM.
routine far_send in(bc) clobbers(af, bc, de, hl)
        ld hl,(far_address)
        jp vram_send
