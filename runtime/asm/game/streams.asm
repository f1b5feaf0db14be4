; Patterns that wait for the next frame to be sent.

stream_entry_size equ 6
streams_size equ 32 * stream_entry_size

; Each is an address in VRAM, a count of cells, and the bank and the address of their bytes.
variable streams streams_size align 256
variable streams_used 1

; Has a cells of 8 bytes, from de bytes into the far data at hl, sent to VRAM at bc. If too many are
; waiting, those go at once.
routine stream_add in(hl, de, bc, a) clobbers(af, bc, de, hl)
        ld ixl,a
    if banked
        call far_find
        ld ixh,a
    else
        add hl,de
    endif
        ex de,hl
        ld h,high streams
        ld a,(streams_used)
        ld l,a
        ld (hl),c
        inc l
        ld (hl),b
        inc l
        ld a,ixl
        ld (hl),a
        inc l
    if banked
        ld a,ixh
        ld (hl),a
    endif
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        inc l
        ld a,l
        ld (streams_used),a
        cp streams_size
        ret nz
entry streams_send clobbers(af, bc, de, hl)
        ld hl,streams
.next:  ld a,(streams_used)
        sub l
        jr z,.done
        ld a,(hl)
        inc l
        di
        out (vdp_control),a
        ld a,(hl)
        or 40h
        ei
        out (vdp_control),a
        inc l
        ld a,(hl)
        inc l
        rlca
        rlca
        rlca
        ld c,a
        and 7
        ld b,a
        xor c
        ld c,a
    if banked
        ld a,(hl)
        ld (far_bank),a
    endif
        inc l
        ld e,(hl)
        inc l
        ld d,(hl)
        inc l
        push hl
    if banked
        ld (far_address),de
        call far_send
    else
        ex de,hl
        call vram_send
    endif
        pop hl
        jr .next
.done:  ld (streams_used),a
        ret
