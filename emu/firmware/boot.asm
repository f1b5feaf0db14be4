; Power-on. The emulator's RAM is in slot 3 and its cartridge in slot 1, or in subslot 2 of each.

boot:
        ld a,82h
        out (ppi_control),a
        ld a,0F0h
        out (ppi_slots),a
        ld a,0AAh
        ld (0FFFFh),a
        ld sp,0F380h
        call clear_work_area
        ld a,(0FFFFh)
        cp 0AAh
        ld b,1
        jr z,.slots_known
        ld a,80h
        ld (EXPTBL + 1),a
        ld (EXPTBL + 3),a
        ld a,0AAh
        ld (SLTTBL + 3),a
        ld b,89h
.slots_known:
        push bc
        call find_bottom
        im 1
        call initio
        call inifnk
        call init32
        pop bc
        ld sp,0F2F0h
        ld hl,4000h
        call start_cartridge
        ld hl,8000h
        call nc,start_cartridge
        call H_STKE
        call basic
.rest:  jr .rest

clear_work_area:
        ld hl,first_values
        ld de,RDPRIM
        ld bc,first_values_end - first_values
        ldir
        ex de,hl
        ld bc,0FFFFh - RDPRIM - (first_values_end - first_values)
        xor a
        call fill
        ld hl,H_KEYI
        ld bc,hooks_end - H_KEYI
        ld a,0C9h
        call fill
        ld hl,OLDKEY
        ld bc,22
        ld a,0FFh
        call fill
        ld hl,font
        ld (CGPNT + 1),hl
        ld hl,RDPRIM
        ld (HIMEM),hl
        ret

; Fills bc bytes, at least two, at hl with a.
fill:
        ld (hl),a
        ld d,h
        ld e,l
        inc de
        dec bc
        ldir
        ret

find_bottom:
        ld hl,8000h
        ld (hl),l
        ld a,(hl)
        or a
        jr z,.found
        ld h,0C0h
.found: ld (BOTTOM),hl
        ret

; Calls the INIT of a header at hl in slot b. Sets the carry if there was one. Keeps b.
start_cartridge:
        call .read_word
        push hl
        ld hl,4241h
        call dcompr
        pop hl
        scf
        ccf
        ret nz
        call .read_word
        ld a,d
        or e
        ret z
        push bc
        push bc
        pop iy
        push de
        pop ix
        call calslt
        pop bc
        scf
        ret
.read_word:
        call .read_byte
        ld c,a
        call .read_byte
        ld d,a
        ld e,c
        ret
.read_byte:
        push bc
        ld a,b
        call rdslt
        pop bc
        inc hl
        ret

dcompr:
        ld a,h
        sub d
        ret nz
        ld a,l
        sub e
        ret
