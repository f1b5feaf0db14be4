; SCREEN 3, where a byte holds the colours of two pixels. Its hooks put it under the routines of
; cells.asm, so a program without SCREEN 3 pays nothing for it.

routine basic_screen_3
        ld a,3
        call screen_prepare
        call vram_seek_write
        ld c,0
.row:   ld a,c
        and 1Ch
        add a,a
        add a,a
        add a,a
        ld b,32
.name:  out (vdp_data),a
        inc a
        djnz .name
        inc c
        ld a,c
        cp 24
        jr nz,.row
        call graphics_clear_3
        jp display_show

routine graphics_clear_3 clobbers(af, bc, de, hl)
        call colours_apply
        ld a,(basic_background)
        ld b,a
        add a,a
        add a,a
        add a,a
        add a,a
        or b
        ld hl,0
        ld bc,600h
        jp vram_fill

hook graphics_clear when basic_screen_3
        ld a,(screen_mode)
        cp 3
        jp z,graphics_clear_3

hook graphics_scale when basic_screen_3
        ld a,(screen_mode)
        rrca
        jr nc,.fine
        srl l
        srl l
        srl e
        srl e
.fine:

hook cell_put when basic_screen_3
        ld a,(screen_mode)
        rrca
        jp c,multicolour_put

hook column_put when basic_screen_3
        ld a,(screen_mode)
        rrca
        jp c,column_put.singly

hook cell_match when basic_screen_3
        ld a,(screen_mode)
        rrca
        jp c,multicolour_match

hook cells_fill when basic_screen_3
        ld a,(screen_mode)
        rrca
        jp c,multicolour_fill

hook pixel_is when basic_screen_3
        ld a,(screen_mode)
        cp 3
        jp z,multicolour_is

hook basic_point when basic_screen_3
        ld a,(screen_mode)
        cp 3
        jp z,multicolour_point

; Turns cell hl into the address of its first byte. The other three follow at steps of 8.
routine multicolour_address in(hl) out(hl) clobbers(af) novideo
        ld a,l
        add a,a
        add a,a
        xor l
        and 0E0h
        xor l
        and 0E7h
        ld l,a
        ret

routine multicolour_put in(hl, d) clobbers(af, bc)
        push hl
        push de
        call multicolour_address
        ld a,(ink_pair)
        ld c,a
.pair:  sla d
        sbc a,a
        ld e,a
        sla d
        sbc a,a
        xor e
        and 0Fh
        xor e
        jr z,.next
        ld e,a
        inc a
        call nz,vram_peek
        ld b,a
        xor c
        and e
        xor b
        call vram_poke
.next:  ld a,l
        add a,8
        ld l,a
        inc d
        dec d
        jr nz,.pair
        pop de
        pop hl
        ret

routine multicolour_match in(hl, c) out(a) clobbers(f, b)
        push hl
        push de
        call multicolour_address
        ld b,4
.pair:  call vram_peek
        xor c
        cp 10h
        rl d
        and 0Fh
        cp 1
        rl d
        ld a,l
        add a,8
        ld l,a
        djnz .pair
        ld a,d
        pop de
        pop hl
        ret

; As `cells_fill`.
routine multicolour_fill in(hl, b, c) clobbers(af, bc, de, hl)
        call multicolour_address
        sla b
        sla b
        ld a,(ink_pair)
        jp cells_store

routine multicolour_point in(hl, de) out(hl) clobbers(af, bc, de)
        call graphics_clamp
        jr c,.outside
        ld a,l
        rrca
        push af
        add a,a
        add a,a
        add a,a
        ld l,a
        call cell_of
        call vram_peek
        ld l,a
        pop af
        ld a,l
        jr c,.right
        rrca
        rrca
        rrca
        rrca
.right: and 0Fh
        ld l,a
        ld h,0
        ret
.outside:
        ld hl,-1
        ret

; As `pixel_is`.
routine multicolour_is in(l, e, h) out(zf) clobbers(af)
        push de
        push bc
        push hl
        ld h,0
        ld d,h
        call multicolour_point
        ld c,l
        pop hl
        ld a,h
        and 0Fh
        cp c
        pop bc
        pop de
        ret
