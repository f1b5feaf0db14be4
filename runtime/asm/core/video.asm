; The video chip's registers and memory. Counts are at least 1. Unless a routine says otherwise it
; leaves 29 cycles between accesses, which is safe at any time on any MSX.

vdp_data equ 98h
vdp_control equ 99h

; Writes a to register c. On a TMS9918 this also moves the address. Turns interrupts on.
routine vdp_register in(a, c) clobbers(af)
        di
        out (vdp_control),a
        ld a,c
        or 80h
        ei                      ; takes effect after the next instruction
        out (vdp_control),a
        ret

; Sets the address for writing to hl. Turns interrupts on.
routine vram_seek_write in(hl) clobbers(af)
        ld a,l
        di
        out (vdp_control),a
        ld a,h
        or 40h
        ei
        out (vdp_control),a
        ret

; Sets the address for reading to hl, and waits for the first byte. Turns interrupts on.
routine vram_seek_read in(hl) clobbers(af)
        ld a,l
        di
        out (vdp_control),a
        ld a,h
        ei
        out (vdp_control),a
        and a
        and a
        ret

; Copies bc bytes from hl to VRAM at de, and leaves hl just past them.
routine vram_write in(hl, de, bc) clobbers(af, bc, hl)
        ex de,hl
        call vram_seek_write
        ex de,hl
; The same, to the current address.
entry vram_send in(hl, bc) clobbers(af, bc, hl)
        dec bc
        ld a,b
        ld b,c
        inc b
        ld c,vdp_data
.byte:  outi
        jp nz,.byte
        sub 1
        jr nc,.byte
        ret

; Copies bc bytes from VRAM at hl to de.
routine vram_read in(hl, de, bc) clobbers(af, bc, de, hl)
        call vram_seek_read
        ex de,hl
; Copies bc bytes from the current address to hl.
entry vram_receive in(hl, bc) clobbers(af, bc, hl)
        dec bc
        ld a,b
        ld b,c
        inc b
        ld c,vdp_data
.byte:  ini
        jp nz,.byte
        sub 1
        jr nc,.byte
        ret

; Writes a to bc bytes of VRAM from hl on.
routine vram_fill in(hl, bc, a) clobbers(f, bc)
        push af
        call vram_seek_write
        pop af
; The same, from the current address on. 30 cycles a byte.
entry vram_repeat in(a, bc) clobbers(f, bc)
        dec bc
        inc b
        inc c
.byte:  out (vdp_data),a
        dec c
        jr nz,.byte
        djnz .byte
        ret

; Copies b bytes (0 means 256) from hl to the current address at 18 cycles a byte, which is safe
; only while SCREEN 1, 2 or 3 is blanked or between frames.
routine vram_send_fast in(hl, b) clobbers(af, bc, hl)
        ld c,vdp_data
        ld a,b
        and 15
        jr z,.block
.odd:   outi
        ret z
        dec a
        jp nz,.odd
.block:
    rept 16
        outi
    endm
        jp nz,.block
        ret
