; Data that may lie in a bank. Each routine takes an ordinary address or, in a MegaROM, a handle:
; the data's place in the file divided by 128, which is always below 4000h.

variable far_address 2

    if banked

variable far_bank 1

; Gives the address in the window and the bank of data that no bank boundary crosses.
routine far_locate in(hl) out(hl, a) clobbers(f) novideo
        push de
        ld de,0
        call far_find
        pop de
        ret

; Gives the address and the bank of the byte de bytes into the data at hl.
routine far_find in(hl, de) out(hl, a) clobbers(f, de) novideo
        ld a,h
        cp 40h
        jr nc,.near
        xor a
        srl h
        rr l
        rra                     ; h, l and a are the place in the file
        add a,e
        ld e,a
        ld a,l
        adc a,d
        ld d,a
        ld a,h
        adc a,0
        ex de,hl
        ld d,h
    rept 2 + (window_size = 2000h & 1)
        sla d
        rla
    endm
        set 7,h
        res 6,h
    if window_size = 2000h
        set 5,h
    endif
        ret
.near:  add hl,de
        ld a,(bank_current)
        ret

; Reads the byte de bytes into the data at hl. About 350 cycles.
routine far_byte in(hl, de) out(a) clobbers(f, de, hl) novideo
        call far_find
        ld de,(bank_current)
        call bank_select
        ld d,(hl)
        ld a,e
        call bank_select
        ld a,d
        ret

; Reads the word de bytes into the data at hl.
routine far_word in(hl, de) out(hl) clobbers(af, bc, de) novideo
        call far_find
        ld bc,(bank_current)
        call bank_select
        ld e,(hl)
        call far_step
        ld d,(hl)
        ex de,hl
        ld a,c
        jp bank_select

; Chooses the byte de bytes into the data at hl, for the `far_read` or `far_send` that follows.
routine far_seek in(hl, de) clobbers(af, de, hl) novideo
        call far_find
        ld (far_address),hl
        ld (far_bank),a
        ret

; Copies bc bytes to de.
routine far_read in(de, bc) clobbers(af, bc, de, hl) novideo
        ld ix,far_ldir
.open:  ld a,(bank_current)
        push af
        ld a,(far_bank)
        call bank_select
        ld hl,(far_address)
        call far_transfer
        pop af
        jp bank_select

; Copies bc bytes to the current address of VRAM.
routine far_send in(bc) clobbers(af, bc, de, hl)
        ld ix,vram_send
        jp far_read.open

; Has the routine at ix take bc bytes from hl on, a bank's share at a time.
routine far_transfer in(hl, bc) out(hl) clobbers(af, bc, de)
        ld a,h
        cp high 0C000h
        jr nc,.take
        push hl
        ld a,h
        sub high 0C000h
        ld h,a
        add hl,bc               ; what lies beyond the window, if this carries
        jr c,.split
        pop hl
.take:  jp (ix)
.split: ld a,c
        sub l
        ld c,a
        ld a,b
        sbc a,h
        ld b,a
        ex (sp),hl
        call .take
        call far_step.next_bank
        pop bc
        ld a,b
        or c
        jr nz,far_transfer
        ret

; Moves hl on by one, into the next bank if need be.
routine far_step in(hl) out(hl) clobbers(af) novideo
        inc hl
        ld a,h
        xor high 0C000h
        or l
        ret nz
.next_bank:
        ld h,high window_start
        ld a,(bank_current)
        inc a
        jp bank_select

    else

routine far_byte in(hl, de) out(a) clobbers(f, de, hl) novideo
        add hl,de
        ld a,(hl)
        ret

routine far_word in(hl, de) out(hl) clobbers(af, bc, de) novideo
        add hl,de
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

routine far_seek in(hl, de) clobbers(af, de, hl) novideo
        add hl,de
        ld (far_address),hl
        ret

routine far_read in(de, bc) clobbers(af, bc, de, hl) novideo
        ld hl,(far_address)
        ldir
        ret

routine far_send in(bc) clobbers(af, bc, de, hl)
        ld hl,(far_address)
        jp vram_send

    endif

routine far_ldir in(hl, de, bc) out(hl, de) clobbers(f, bc) novideo
        ldir
        ret
