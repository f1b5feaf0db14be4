; The graphics screen as cells of eight pixels in a row. A cell is named by the VRAM address of
; its pattern in SCREEN 2: y / 8 in h, and the rest of x and y in l. SCREEN 3 is a screen of 64
; by 48 such pixels, whose cells multicolour.asm stores its own way.

colour_table equ 20h                    ; high byte
for_writing equ 40h

; Which pixels the interpreter would have set first, since those decide a colour clash.
all_at_once equ 0
leftmost_first equ 1
rightmost_first equ 2

; The ink in both nibbles.
variable ink_pair 1

; The bit of each x within its cell.
data pixel_bits align 256
        rept 32
        db 80h, 40h, 20h, 10h, 8, 4, 2, 1
        endm

routine basic_screen_2
        ld a,2
        call screen_prepare
        call vram_seek_write
        xor a
        ld b,3
.name:  out (vdp_data),a
        inc a
        jr nz,.name
        djnz .name
        call graphics_clear_2
        jp display_show

routine graphics_clear_2 clobbers(af, bc, de, hl)
        call colours_apply
        ld hl,colour_table * 256
        ld a,(basic_background)
        call .fill
        xor a
        ld h,a
.fill:  ld bc,1800h
        ld e,a
        ld a,(saved_registers + 1)
        and display_enabled
        ld a,e
        jp nz,vram_fill
        ; Blanked, the VDP takes a byte every 15 cycles.
        call vram_seek_write
        ld a,e
        ld bc,3
.eight: out (vdp_data),a
    rept 7
        nop
        out (vdp_data),a
    endm
        djnz .eight
        dec c
        jr nz,.eight
        ret

hook graphics_clear when basic_screen_2
        ld a,(screen_mode)
        cp 2
        jr nz,.other
        if basic_speed
        ld hl,cost_of_clearing_graphics
        call pace_charge
        endif
        jp graphics_clear_2
.other:

; Begins drawing at (hl,de) in colour a.
routine graphics_begin_at in(hl, de, a) clobbers(af, b) novideo
        ld (graphics_x),hl
        ld (graphics_y),de
; Begins drawing in colour a.
entry graphics_begin in(a) clobbers(af, b) novideo
        ld b,a
        add a,a
        add a,a
        add a,a
        add a,a
        or b
        ld (ink_pair),a
        ld a,(screen_mode)
        rra
        or a
        ld a,b
        jp z,illegal_function_call
        cp 16
        jp nc,illegal_function_call
        ld (basic_ink),a
        ret

routine graphics_move in(hl, de) clobbers() novideo
        ld (graphics_x),hl
        ld (graphics_y),de
        ret

; The pixel (l,e) nearest to the point (hl,de), with cf set if the point is off the screen.
routine graphics_clamp in(hl, de) out(l, e, cf) clobbers(af, d, h) novideo
        ld a,h
        or a
        jr z,.across
        rla
        ccf
        sbc a,a
        ld l,a
        ld h,1
.across:
        ld a,d
        or a
        jr nz,.beyond
        ld a,e
        cp 192
        jr c,.inside
        xor a
.beyond:
        ld e,0
        ld h,1
        rla
        jr c,.inside
        ld e,191
.inside:
        hooks graphics_scale
        srl h
        ret

; The last column in l and the last row in e.
routine graphics_corner out(l, e) clobbers(af, d, h) novideo
        ld hl,255
        ld de,191
        jp graphics_clamp

; The cell of pixel (l,e) in hl, and its bit in d.
routine cell_of in(l, e) out(hl, d) clobbers(af) novideo
        ld h,high pixel_bits
        ld d,(hl)
        ld a,l
        xor e
        and 0F8h
        xor e
        ld l,a
        ld a,e
        rrca
        rrca
        rrca
        and 1Fh
        ld h,a
        ret

; PSET (hl,de),a
routine basic_pset in(hl, de, a) clobbers(af, bc, de, hl)
        call graphics_begin_at
; Sets the point (hl,de), if it is on the screen.
entry graphics_plot in(hl, de) clobbers(af, bc, de, hl)
        ld a,h
        or d
        ret nz
        ld a,e
        cp 192
        ret nc
        hooks graphics_scale
        ld h,high pixel_bits
        ld d,(hl)
        ld a,l
        xor e
        and 0F8h
        xor e
        ld l,a
        ld a,e
        rrca
        rrca
        rrca
        and 1Fh
        ld h,a
        ld e,all_at_once
; Gives the pixels d of cell hl the ink, in order e. A cell has two colours: an ink that is
; neither replaces the foreground, or the background if the first pixels set leave none of it.
; 260 cycles, or 350 to change a colour.
entry cell_put in(hl, d, e) clobbers(af, bc)
        hooks cell_put
        ld a,l
        di
        out (vdp_control),a
        ld a,h
        or colour_table
        out (vdp_control),a
        ld a,(ink_pair)
        ld c,a
        in a,(vdp_data)
        xor c
        ld b,a
        ld a,l
        out (vdp_control),a
        ld a,h
        out (vdp_control),a
        ld a,b
        and 0Fh
        jr z,.is_background
        cp b
        jr z,.is_foreground
        xor c
        ld c,a
        in a,(vdp_data)
        ld iyl,a
        or d
        inc a
        jr z,.would_fill
        dec a
.both:  ld b,a
        ld a,l
        out (vdp_control),a
        ld a,h
        or colour_table + for_writing
        out (vdp_control),a
        ld a,c
        out (vdp_data),a
        jr .pattern
.is_foreground:
        in a,(vdp_data)
        or d
        ld b,a
.pattern:
        ld a,l
        out (vdp_control),a
        ld a,h
        or for_writing
        out (vdp_control),a
        ld a,b
        ei
        out (vdp_data),a
        ret

.is_background:
        in a,(vdp_data)
        or d
        xor d
        ld b,a
        jp .pattern

.would_fill:
        push bc
        call cell_first_pixels
        pop bc
        or iyl
        inc a
        ld a,0FFh
        jr nz,.both
        ld a,b
        and 0F0h
        ld b,a
        ld a,(ink_pair)
        xor b
        ld c,a
        ld a,d
        cpl
        jr .both

; Gives the ink to the pixels d of c cells, from hl down within its band. If they are all alike,
; the rest become copies of the first.
routine column_put in(hl, d, c) clobbers(af, bc, e, l)
        ld a,c
        cp 5
        jr c,.singly
        hooks column_put
        call .compare
        set 5,h
        call z,.compare
        res 5,h
        jr nz,.singly
        ld e,all_at_once
        push bc
        call cell_put
        pop bc
        set 5,h
        call .copy
        res 5,h
.copy:  call vram_peek
        ld e,a
        call vram_seek_write
        ld a,e
        ld b,c
.byte:  out (vdp_data),a
        nop
        djnz .byte
        ret
.compare:
        call vram_peek
        ld e,a
        ld b,c
        dec b
.same:  in a,(vdp_data)
        cp e
        ret nz
        djnz .same
        ret
.singly:
        ld e,all_at_once
.row:   push bc
        call cell_put
        pop bc
        inc l
        dec c
        jr nz,.row
        ret

; How many of b rows from cell hl down lie within its band.
routine band_rows in(hl, b) out(a) clobbers(f) novideo
        ld a,l
        or 0F8h
        neg
        cp b
        ret c
        ld a,b
        ret

; Those of the pixels d that come first in order e.
routine cell_first_pixels in(d, e) out(a) clobbers(f, b) novideo
        ld a,e
        cp leftmost_first
        ld a,d
        ret c
        ld b,1
        jr z,.leftmost
        neg
        and d
        ret
.leftmost:
        rrc b
        add a,a
        jr nc,.leftmost
        ld a,b
        ret

; Steps hl to the cell below.
routine cell_below in(hl) out(hl) clobbers(af) novideo
        inc l
        ld a,l
        and 7
        ret nz
        ld a,l
        sub 8
        ld l,a
        inc h
        ret

; POINT(hl,de). The range checks fill the gaps that the VDP needs. 263 cycles.
routine basic_point in(hl, de) out(hl) clobbers(af, bc, de)
        hooks basic_point
        ld a,l
        xor e
        and 0F8h
        xor e
        ld b,a
        di
        out (vdp_control),a
        ld a,e
        rrca
        rrca
        rrca
        and 1Fh
        out (vdp_control),a
        or colour_table
        ld e,a
        ld a,h
        or d
        in a,(vdp_data)
        ld c,a
        ld a,b
        out (vdp_control),a
        ld a,e
        ei
        out (vdp_control),a
        jr nz,.outside
        cp colour_table + 24
        jr nc,.outside
        ld h,high pixel_bits
        ld a,c
        and (hl)
        ld h,d
        in a,(vdp_data)
        jr nz,.foreground
        and 0Fh
        ld l,a
        ret
.foreground:
        rrca
        rrca
        rrca
        rrca
        and 0Fh
        ld l,a
        ret
.outside:
        ld hl,-1
        ret

; Sets zf if POINT(hl,de) is the colour in both nibbles of c.
routine point_is in(hl, de, c) out(zf) clobbers(af, h)
        ld a,h
        or d
        ret nz
        ld h,c
; The same for POINT(l,e) and h. Most cells do not have the colour at all, and take 160 cycles.
entry pixel_is in(l, e, h) out(zf) clobbers(af)
        hooks pixel_is
        ld a,l
        xor e
        and 0F8h
        xor e
        di
        out (vdp_control),a
        ld a,e
        rrca
        rrca
        rrca
        and 1Fh
        or colour_table
        ei
        out (vdp_control),a
        cp colour_table + 24
        jr nc,.outside
        nop
        in a,(vdp_data)
        xor h
        cp 10h
        jr c,.foreground
        and 0Fh
        ret nz
.bit:   ld a,l
        xor e
        and 0F8h
        xor e
        di
        out (vdp_control),a
        ld a,e
        rrca
        rrca
        rrca
        and 1Fh
        ei
        out (vdp_control),a
        push hl
        ld h,high pixel_bits
        in a,(vdp_data)
        and (hl)
        pop hl
        ret
.foreground:
        or a
        ret z
        call .bit
        sub 1
        sbc a,a
        ret
.outside:
        or a
        ret

; The pixels of cell hl that have the colour in both nibbles of c. 150 cycles, or 250 if it has any.
routine cell_match in(hl, c) out(a) clobbers(f, b)
        hooks cell_match
        ld a,l
        di
        out (vdp_control),a
        ld a,h
        or colour_table
        ei
        out (vdp_control),a
        ld b,0
        jp .ready
.ready: in a,(vdp_data)
        xor c
        cp 10h
        jr c,.foreground
        and 0Fh
        ld a,b
        ret nz
        dec b
        jr .pattern
.foreground:
        sub 1
        sbc a,a
        ret c
.pattern:
        call vram_peek
        xor b
        ret
