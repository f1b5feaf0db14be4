; SCREEN, COLOR, CLS, VDP and BASE.

display_enabled equ 40h
large_sprites equ 2

; Every mode, for a SCREEN whose number is only known at run time.
routine basic_screen in(a)
        or a
        jp z,basic_screen_0
        dec a
        jp z,basic_screen_1
        dec a
        jp z,basic_screen_2
        dec a
        jp z,basic_screen_3
        jp illegal_function_call

; Goes back from SCREEN 2 or 3 to the text mode last used.
routine basic_text_mode
        ld a,(screen_mode)
        cp 2
        ret c
        ld a,(last_text_mode)
        jr .enter
entry basic_screen_1
        ld a,1
        jr .enter
entry basic_screen_0
        xor a
.enter: ld (last_text_mode),a
        push af
        call screen_prepare
        ld (name_table),hl
        ld (font_table),de
        pop af
        ld hl,screen_0_width
        add a,l
        ld l,a
        ld a,(hl)
        ld (console_width),a
        ld hl,(font_address)
        ld bc,2048
        call vram_write
        hooks text_mode_entered
        call console_clear
        jp display_show

; Enters mode a with the display off, and sets up all but its name and pattern tables, whose
; addresses it gives in hl and de.
routine screen_prepare in(a) out(hl, de) clobbers(af, bc)
        ld (screen_mode),a
        call display_hide
        call screen_set_registers
        call colours_apply
        ld a,(screen_mode)
        or a
        call nz,sprites_prepare
        call mode_bases
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        inc hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld h,b
        ld l,c
        ret

; Points hl at the five table addresses of the current mode.
routine mode_bases out(hl) clobbers(af) novideo
        ld a,(screen_mode)
        ld l,a
        add a,a
        add a,a
        add a,l
        add a,a
        add a,low table_bases
        ld l,a
        ld h,high table_bases
        ret

; Writes the current mode and its tables' addresses to registers 0 to 6.
routine screen_set_registers clobbers(af, bc, de, hl)
        ld a,(screen_mode)
        ld bc,0010h                     ; the mode's bits in registers 0 and 1
        or a
        jr z,.bits
        ld c,b
        sub 2
        jr c,.bits
        ld b,2
        jr z,.bits
        ld bc,0008h
.bits:  ld hl,(saved_registers)
        ld a,l
        and 1
        or b
        ld e,a
        xor a
        call vdp_save_register
        ld a,h
        and 0E7h
        or c
        call vdp_save_register_1
        call mode_bases
        ld bc,.shifts
        ld a,2
.table: push af
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,(bc)
        inc bc
.shift: srl d
        rr e
        dec a
        jr nz,.shift
        ld a,(screen_mode)
        cp 2
        ld a,(bc)
        inc bc
        jr nz,.write
        or e
        ld e,a
.write: pop af
        call vdp_save_register
        inc a
        cp 7
        jr nz,.table
        ret
; For each table: the address bits that its register drops, and the bits that SCREEN 2 adds.
.shifts:
        db 10, 0, 6, 7Fh, 11, 3, 7, 0, 11, 0

routine display_hide clobbers(af, e)
        ld a,(saved_registers + 1)
        and 0FFh - display_enabled
        jr vdp_save_register_1
entry display_show clobbers(af, e)
        ld a,(saved_registers + 1)
        or display_enabled
entry vdp_save_register_1 in(a) clobbers(af, e)
        ld e,a
        ld a,1
; Writes e to register a, and remembers it.
entry vdp_save_register in(a, e) clobbers(f)
        push bc
        ld c,a
        push bc
        add a,low saved_registers
        ld c,a
        ld b,high saved_registers
        ld a,e
        ld (bc),a
        pop bc
        call vdp_register
        ld a,c
        pop bc
        ret

; VDP(a)=e
routine basic_set_vdp in(a, e) clobbers(af)
        cp 8
        jp c,vdp_save_register
        jp illegal_function_call

; VDP(a). VDP(8) is the status at the last interrupt.
routine basic_vdp in(a) out(a) clobbers(f, hl) novideo
        cp 9
        jp nc,illegal_function_call
        add a,low saved_registers
        ld l,a
        ld h,high saved_registers
        ld a,(hl)
        ret

; Points de at BASE(a).
routine base_cell in(a) out(de) clobbers(af) novideo
        cp 20
        jp nc,illegal_function_call
        add a,a
        add a,low table_bases
        ld e,a
        ld d,high table_bases
        ret

; BASE(a)
routine basic_base in(a) out(hl) clobbers(af, de) novideo
        call base_cell
        ex de,hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

; BASE(a)=hl. The VDP follows at once; PRINT and sprites follow at the next SCREEN.
routine basic_set_base in(a, hl) clobbers(af, bc, de, hl)
        ld c,a
        call base_cell
        push de
        ex de,hl
        ld b,0
        ld hl,.fixed_bits
        add hl,bc
        ld a,(hl)
        or 3Fh
        and e
        ld b,a
        ld a,(hl)
        or 0C0h
        and d
        or b
        jp nz,illegal_function_call
        pop hl
        ld (hl),e
        inc hl
        ld (hl),d
        call mode_bases
        ld a,c
        add a,a
        add a,low table_bases
        sub l
        cp 10
        ret nc
        jp screen_set_registers
; The bits of each address that must be zero: bits 0 to 5 for those of the high byte, and bits
; 6 and 7 for the same two of the low byte.
.fixed_bits:
        db 0C3h, 00h, 0C7h, 40h, 0C7h, 0C3h, 00h, 0C7h, 40h, 0C7h
        db 0C3h, 0DFh, 0DFh, 40h, 0C7h, 0C3h, 00h, 0C7h, 40h, 0C7h

; COLOR b,c,e
routine basic_color in(b, c, e) clobbers(af, bc, de, hl)
        ld a,b
        or c
        or e
        cp 16
        jp nc,illegal_function_call
        ld a,b
        ld (basic_ink),a
        ld hl,basic_foreground
        ld (hl),b
        inc hl
        ld (hl),c
        inc hl
        ld (hl),e
        jp colours_apply

; Shows the current colours, as far as the mode allows without drawing.
routine colours_apply clobbers(af, bc, de, hl)
        ld hl,(basic_foreground)
        ld a,l
        add a,a
        add a,a
        add a,a
        add a,a
        or h
        ld d,a
        ld e,a
        ld a,(screen_mode)
        or a
        ld b,a
        jr z,.backdrop
        ld a,(basic_border)
        ld e,a
.backdrop:
        ld a,7
        call vdp_save_register
        dec b
        ret nz
        ld a,d
        ld hl,(screen_1_colours)
        ld bc,32
        jp vram_fill

; CLS
routine basic_cls clobbers(af, bc, de, hl)
        hooks graphics_clear
        call console_enter
        if basic_speed
        ld hl,cost_of_clearing_text
        call pace_charge
        endif
        jp console_clear

; vram_fill for a multiple of four bytes, at 22 cycles each if the VDP is blanked or in SCREEN 0.
routine screen_fill in(hl, bc, a) clobbers(af, bc, de)
        ld e,a
        ld a,(saved_registers + 1)
        xor display_enabled
        and display_enabled + 10h
        ld a,e
        jp z,vram_fill
        call vram_seek_write
        dec bc
        rept 2
        srl b
        rr c
        endm
        ld d,b
        ld b,c
        inc b
        inc d
        ld a,e
.next:
        rept 3
        out (vdp_data),a
        or 0
        endm
        out (vdp_data),a
        djnz .next
        dec d
        jr nz,.next
        ret

routine vram_peek in(hl) out(a) clobbers(f)
        call vram_seek_read
        in a,(vdp_data)
        ret

routine vram_poke in(hl, a) clobbers(f)
        push af
        call vram_seek_write
        pop af
        out (vdp_data),a
        ret
