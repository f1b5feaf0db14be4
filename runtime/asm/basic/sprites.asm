; SPRITE$ and PUT SPRITE.

early_clock equ 80h
below_the_screen equ 209

; Takes the sprite tables of the current mode, and parks every sprite.
routine sprites_prepare clobbers(af, bc, de, hl)
        call mode_bases
        ld de,6
        add hl,de
        ld de,sprite_attribute_table
        ldi
        ldi
        ld e,low sprite_pattern_table
        ldi
        ldi
; Each plane gets its own pattern and the foreground colour.
entry sprites_park clobbers(af, bc, de, hl)
        ld hl,(sprite_attribute_table)
        call vram_seek_write
        call sprite_bytes
        rrca
        rrca
        rrca
        ld d,a
        ld e,0
        ld bc,32 * 256 + vdp_data
.plane: ld a,below_the_screen
        call .write
        xor a
        call .write
        ld a,e
        call .write
        add a,d
        ld e,a
        ld a,(basic_foreground)
        call .write
        djnz .plane
        ret
.write: out (c),a
        ret

; The size of a pattern: 8 or 32.
routine sprite_bytes out(a) clobbers(f) novideo
        ld a,(saved_registers + 1)
        and large_sprites
        ld a,8
        ret z
        ld a,32
        ret

; SCREEN ,a
routine sprite_size in(a) clobbers(af, bc, de, hl)
        cp 4
        jp nc,illegal_function_call
        ld e,a
        ld a,(saved_registers + 1)
        and 0FCh
        or e
        call vdp_save_register_1
        ld a,(screen_mode)
        or a
        ret z
        ld hl,(sprite_pattern_table)
        ld bc,2048
        xor a
        call vram_fill
        jp sprites_park

; The VRAM address of pattern a in de, and its size in c.
routine sprite_pattern_place in(a) out(de, c) clobbers(af) novideo
        push hl
        ld l,a
        ld h,0
        call sprite_bytes
        ld c,a
        rra
.double:
        add hl,hl
        rra
        jr nc,.double
        ld de,(sprite_pattern_table)
        add hl,de
        ld a,h
        and 3Fh
        ld d,a
        ld e,l
        pop hl
        ret

; SPRITE$(a) = the b bytes at hl, cut or padded with zeros.
routine sprite_define in(a, hl, b) clobbers(af, bc, de, hl)
        call sprite_pattern_place
        ld a,(screen_mode)
        or a
        jp z,illegal_function_call
        ex de,hl
        call vram_seek_write
.next:  ld a,b
        or a
        jr z,.write
        dec b
        ld a,(de)
        inc de
.write: out (vdp_data),a
        dec c
        jr nz,.next
        ret

; SPRITE$(a): b bytes at hl, good until the next PRINT.
routine sprite_pattern in(a) out(hl, b) clobbers(af, c, de)
        call sprite_pattern_place
        ex de,hl
        ld b,c
        call row_read
        ld hl,row_buffer
        call sprite_bytes
        ld b,a
        ret

; PUT SPRITE a,(hl,de),b,c. The checks fill the gaps that the VDP needs. About 320 cycles.
routine put_sprite in(a, hl, de, b, c) clobbers(af, bc, de, hl)
        ld (graphics_x),hl
        ld (graphics_y),de
        cp 32
        jr nc,.illegal
        add a,a
        add a,a
        ld d,a
        ld a,b
        cp 16
        jr nc,.illegal
        bit 7,h
        jr nz,.left_of_screen
.placed:
        ld a,(screen_mode)
        or a
        jr z,.illegal
        ld a,(sprite_attribute_table)
        or d
        di
        out (vdp_control),a
        ld a,(sprite_attribute_table + 1)
        or 40h
        ei
        out (vdp_control),a
        ld a,e
        out (vdp_data),a
        ld a,(saved_registers + 1)
        and large_sprites
        ld a,l
        out (vdp_data),a
        ld a,c
        jr z,.numbered
        add a,a
        jr c,.illegal
        add a,a
        jr c,.illegal
.numbered:
        out (vdp_data),a
        ld a,b
        jr .coloured
.coloured:
        out (vdp_data),a
        ret

.left_of_screen:
        ld a,l
        add a,32
        ld l,a
        set 7,b
        jr .placed
.illegal:
        jp illegal_function_call

; The VRAM address of field l of plane a.
routine sprite_field in(a, l) out(hl) clobbers(af) novideo
        cp 32
        jp nc,illegal_function_call
        add a,a
        add a,a
        or l
        ld hl,(sprite_attribute_table)
        or l
        ld l,a
        ld a,(screen_mode)
        or a
        ret nz
        jp illegal_function_call

; PUT SPRITE a,(hl,de)
routine sprite_move in(a, hl, de) clobbers(af, bc, de, hl)
        ld (graphics_x),hl
        ld (graphics_y),de
        ld d,l
        ld b,0
        bit 7,h
        ld l,b
        jr z,.placed
        ld b,early_clock
        ld c,a
        ld a,d
        add a,32
        ld d,a
        ld a,c
.placed:
        call sprite_field
        call vram_seek_write
        ld a,e
        out (vdp_data),a
        inc l
        inc l
        inc l
        ld a,d
        out (vdp_data),a
        ld c,0Fh
        jp sprite_mix

; PUT SPRITE a,,b
routine sprite_colour in(a, b) clobbers(af, bc, hl)
        ld l,3
        call sprite_field
        ld a,b
        cp 16
        jp nc,illegal_function_call
        ld c,early_clock
        jp sprite_mix

; Keeps the bits c of the VRAM byte at hl, and adds the bits b.
routine sprite_mix in(hl, b, c) clobbers(af, b)
        call vram_peek
        and c
        or b
        jp vram_poke

; PUT SPRITE a,,,c
routine sprite_shape in(a, c) clobbers(af, hl)
        ld l,2
        call sprite_field
        ld a,(saved_registers + 1)
        and large_sprites
        ld a,c
        jp z,vram_poke
        cp 64
        jp nc,illegal_function_call
        add a,a
        add a,a
        jp vram_poke
