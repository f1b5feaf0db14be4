; Slots. An id is E000SSPP: expanded, subslot, primary slot. All these leave interrupts off.

rdslt:
        push de
        call open_slot
        call RDPRIM
        ld a,e
        pop de
        jr close_slot

wrslt:
        push de
        call open_slot
        call WRPRIM
        pop de
        jr close_slot

enaslt:
        call open_slot
wslreg:
        out (ppi_slots),a
        ret

rslreg:
        in a,(ppi_slots)
        ret

; The slot and the address follow the call.
callf:
        ex (sp),hl
        push af
        push de
        ld a,(hl)
        inc hl
        push af
        pop iy
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de
        pop ix
        pop de
        pop af
        ex (sp),hl
; Calls ix in the slot that the high byte of iy names.
calslt:
        exx
        ex af,af'
        push iy
        pop af
        push ix
        pop hl
        call open_slot
        push bc
        ld hl,.returned
        push hl
        push de
        exx
        jp CLPRIM
.returned:
        di
        exx
        pop bc
        call close_slot
        exx
        ret

; Gives slot b the subslot register c back. Keeps af, de and hl.
close_slot:
        push af
        ld a,c
        bit 7,b
        call nz,set_subslots
        pop af
        ret

; Selects the subslot of id a in the page of hl. Returns the id in b, the former subslot register
; in c, and the primary slots as they are in d and as they must be in a. Keeps e and hl.
open_slot:
        di
        push hl
        ld b,a
        ld a,h
        ld h,03h
        rla
        jr nc,.half_known
        ld h,30h
.half_known:
        rla
        jr nc,.mask_known
        sla h
        sla h
.mask_known:
        bit 7,b
        jr z,.primary
        push hl
        call subslots_copy
        ld c,(hl)
        pop hl
        ld a,b
        rrca
        rrca
        call in_every_page
        xor c
        and h
        xor c
        call set_subslots
.primary:
        in a,(ppi_slots)
        ld d,a
        ld a,b
        call in_every_page
        xor d
        and h
        xor d
        pop hl
        ret

; Repeats the low two bits of a four times. Uses l.
in_every_page:
        and 3
        ld l,a
        rlca
        rlca
        or l
        ld l,a
        rlca
        rlca
        rlca
        rlca
        or l
        ret

; Points hl at the copy of slot b's subslot register.
subslots_copy:
        ld a,b
        and 3
        add a,SLTTBL & 255
        ld l,a
        ld h,SLTTBL >> 8
        ret

; Writes a to slot b's subslot register. The stack is away while page 3 is.
set_subslots:
        push hl
        push de
        ld e,a
        call subslots_copy
        ld (hl),e
        in a,(ppi_slots)
        ld d,a
        ld a,b
        rrca
        rrca
        xor d
        and 0C0h
        xor d
        out (ppi_slots),a
        ld a,e
        ld (0FFFFh),a
        ld a,d
        out (ppi_slots),a
        pop de
        pop hl
        ret
