; The VDP: its registers, VRAM and the four modes. As on any BIOS, these turn interrupts on.

disscr:
        ld a,(RG1SAV)
        and 0BFh
        jr write_register_1
enascr:
        ld a,(RG1SAV)
        or 40h
write_register_1:
        ld b,a
        ld c,1
; Writes b to register c.
wrtvdp:
        push hl
        di
        ld a,b
        out (vdp_control),a
        ld a,c
        or 80h
        out (vdp_control),a
        ei
        and 7
        add a,RG0SAV & 255
        ld l,a
        ld h,RG0SAV >> 8
        ld (hl),b
        pop hl
        ret

rdvdp:
        in a,(vdp_control)
        ret

setrd:
        xor a
        jr set_address
setwrt:
        ld a,40h
set_address:
        push af
        ld a,l
        di
        out (vdp_control),a
        pop af
        xor h
        and 0C0h
        xor h
        out (vdp_control),a
        ei
        nop                     ; a read may follow at once
        ret

rdvrm:
        call setrd
        in a,(vdp_data)
        ret

wrtvrm:
        push af
        call setwrt
        pop af
        out (vdp_data),a
        ret

filvrm:
        push de
        ld e,a
        call setwrt
.next:  ld a,e
        out (vdp_data),a
        dec bc
        ld a,b
        or c
        jr nz,.next
        pop de
        ret

ldirmv:
        call setrd
.next:  in a,(vdp_data)
        ld (de),a
        inc de
        dec bc
        ld a,b
        or c
        jr nz,.next
        ret

ldirvm:
        ex de,hl
        call setwrt
.next:  ld a,(de)
        out (vdp_data),a
        inc de
        dec bc
        ld a,b
        or c
        jr nz,.next
        ret

totext:
        ld a,(SCRMOD)
        cp 2
        ret c
        ld a,(OLDSCR)
chgmod:
        cp 4
        ret nc
        push af
        call disscr
        pop af
        ld (SCRMOD),a
        call mode_tables
        ld de,NAMBAS
        ldi
        ldi
        inc hl
        inc hl
        ldi
        ldi
        ld de,ATRBAS
        ldi
        ldi
        ld de,PATBAS
        ldi
        ldi
        ld a,(SCRMOD)
        call set_mode
        ld a,(SCRMOD)
        cp 2
        call c,start_text
        ld a,(SCRMOD)
        cp 2
        call nc,number_names
        call clear_screen
        call chgclr
        call hide_sprites
        jp enascr

initxt:
        xor a
        jr chgmod
init32:
        ld a,1
        jr chgmod
inigrp:
        ld a,2
        jr chgmod
inimlt:
        ld a,3
        jr chgmod

start_text:
        ld (OLDSCR),a
        ld hl,LINL40
        add a,l
        ld l,a
        ld a,(hl)
        ld (LINLEN),a
        ld hl,(CGPNT + 1)
        ld de,(CGPBAS)
        ld bc,2048
        jp ldirvm

; Gives each cell of a graphics mode its own patterns.
number_names:
        ld hl,(NAMBAS)
        call setwrt
        ld de,0
.next:  ld a,(SCRMOD)
        cp 2
        ld a,e
        jr z,.write
        ld h,d                  ; in SCREEN 3, four rows share their names
        ld l,e
        add hl,hl
        ld a,h
        rrca
        rrca
        rrca
        xor e
        and 0E0h
        xor e
.write: out (vdp_data),a
        inc de
        ld a,d
        cp 3
        jr nz,.next
        ret

; Points hl at the five table addresses of mode a. Uses de.
mode_tables:
        ld e,a
        add a,a
        add a,a
        add a,e
        add a,a
        ld e,a
        ld d,0
        ld hl,TXTNAM
        add hl,de
        ret

settxt:
        xor a
        jr set_mode
sett32:
        ld a,1
        jr set_mode
setgrp:
        ld a,2
        jr set_mode
setmlt:
        ld a,3
; Sets registers 0 to 6 for mode a.
set_mode:
        push af
        add a,a
        add a,a
        ld e,a
        ld d,0
        ld hl,.modes
        add hl,de
        ld c,d
        ld b,(hl)
        call wrtvdp
        inc hl
        ld a,(RG1SAV)
        and 0E7h
        or (hl)
        call write_register_1
        inc hl
        pop af
        push hl
        call mode_tables
        pop de
        xor a
        ld b,6
        call .table
        ld a,(de)
        inc de
        ld b,10
        call .table
        ld a,(de)
        ld b,5
        call .table
        xor a
        ld b,9
        call .table
        xor a
        ld b,5
; The next register gets bits 16 and up of the address at hl shifted left b times, or a.
.table: push de
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        ld l,a
        ex de,hl
        xor a
.shift: add hl,hl
        rla
        djnz .shift
        or e
        ld b,a
        inc c
        call wrtvdp
        pop hl
        pop de
        ret
; Register 0, the mode bits of register 1, and the masks in registers 3 and 4.
.modes: db 0, 10h, 0, 0
        db 0, 0, 0, 0
        db 2, 0, 7Fh, 3
        db 0, 8, 0, 0

; Returns the foreground and the background colour in one byte. Uses hl.
colour_pair:
        ld hl,(FORCLR)
        ld a,l
        add a,a
        add a,a
        add a,a
        add a,a
        or h
        ret

chgclr:
        ld a,(SCRMOD)
        or a
        jr nz,.border
        call colour_pair
        jr .register
.border:
        dec a
        jr nz,.coloured
        call colour_pair
        ld hl,(T32COL)
        ld bc,32
        call filvrm
.coloured:
        ld a,(BDRCLR)
.register:
        ld b,a
        ld c,7
        jp wrtvdp

; Acts only if the zero flag is set.
cls:
        ret nz
        push hl
        call clear_screen
        pop hl
        ret

clear_screen:
        ld a,(SCRMOD)
        cp 2
        jr nc,.graphics
        ld hl,0101h
        ld (CSRY),hl
        ld bc,960
        or a
        jr z,.blank
        ld bc,768
.blank: ld hl,(NAMBAS)
        ld a," "
        jp filvrm
.graphics:
        ld a,(BAKCLR)
        jr nz,.blocks
        ld hl,(GRPCOL)
        ld bc,1800h
        call filvrm
        xor a
        ld bc,1800h
        jr .patterns
.blocks:
        and 15
        ld b,a
        add a,a
        add a,a
        add a,a
        add a,a
        or b
        ld bc,0600h
.patterns:
        ld hl,(CGPBAS)
        jp filvrm

clrspr:
        ld a,(SCRMOD)
        or a
        ret z
        ld hl,(PATBAS)
        ld bc,2048
        xor a
        call filvrm
hide_sprites:
        ld a,(SCRMOD)
        or a
        ret z
        ld hl,(ATRBAS)
        ld bc,2000h
.next:  ld a,209
        call .put
        xor a
        call .put
        ld a,c
        call .put
        ld a,(FORCLR)
        call .put
        call gspsiz
        rrca
        rrca
        rrca
        add a,c
        ld c,a
        djnz .next
        ret
.put:   call wrtvrm
        inc hl
        ret

; Returns the bytes in a sprite's pattern, with the carry set if sprites are large.
gspsiz:
        ld a,(RG1SAV)
        rrca
        rrca
        ld a,8
        ret nc
        ld a,32
        ret

calpat:
        ld l,a
        ld h,0
        ld de,(PATBAS)
        add hl,hl
        call gspsiz
        jr nc,times_four_plus_de
        add hl,hl
        add hl,hl
        jr times_four_plus_de

calatr:
        ld l,a
        ld h,0
        ld de,(ATRBAS)
times_four_plus_de:
        add hl,hl
        add hl,hl
        add hl,de
        ret
