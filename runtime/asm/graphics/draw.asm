; DRAW

draw_is_blank equ 80h
draw_returns equ 40h

routine basic_draw in(hl, b)
        call macro_open
        xor a
        ld (draw_flags),a
        ld a,(basic_ink)
        call graphics_begin
.next:  call macro_command
        ret c
        if basic_speed
        push af
        ld hl,cost_of_a_draw_command
        call pace_charge
        pop af
        endif
        call draw_command
        jr .next

; Obeys the command whose letter is a.
routine draw_command in(a)
        ld b,draw_is_blank
        cp 'B'
        jr z,.flag
        cp 'M'
        jr z,.move
        ld hl,.directions
        call table_search
        jr nz,.direction
        ld a,c
        ld b,draw_returns
        cp 'N'
        jr z,.flag
        cp 'C'
        jr z,.colour
        cp 'S'
        jr z,.scale
        cp 'A'
        jr nz,.illegal
        call macro_number
        ld a,e
        cp 4
        jr nc,.illegal
        ld (draw_angle),a
        ret
.scale: call macro_number
        ld a,d
        or a
        jr nz,.illegal
        ld a,e
        ld (draw_scale),a
        ret
.colour:
        call macro_number
        ld a,e
        jp graphics_begin
.flag:  ld hl,draw_flags
        ld a,(hl)
        or b
        ld (hl),a
        ret
.illegal:
        jp illegal_function_call

.direction:
        push hl
        call macro_option
        pop bc
        push de
        ld a,c
        call .towards
        ex de,hl
        ex (sp),hl
        ex de,hl
        ld a,b
        call .towards
        pop hl
        jr draw_by

; Multiplies de by a, which is -1, 0 or 1.
.towards:
        or a
        jp m,negate_de
        ret nz
        ld d,a
        ld e,a
        ret

.move:  call macro_char
        jr z,.illegal
        call macro_back
        sub '+'
        and 0FFh - ('-' - '+')
        push af
        call macro_number
        push de
        call macro_char
        jr z,.illegal
        cp ','
        jr nz,.illegal
        call macro_number
        pop hl
        pop af
        jr nz,draw_to

; Draws by (hl,de), scaled and turned.
entry draw_by in(hl, de) clobbers(af, bc, de, hl)
        push hl
        call draw_scaled
        ex de,hl
        ex (sp),hl
        ex de,hl
        call draw_scaled
        ex de,hl
        pop de
        ld a,(draw_angle)
        ld b,a
        inc b
        jr .turned
.turn:  ex de,hl
        call negate_de
.turned:
        djnz .turn
        ld bc,(graphics_x)
        add hl,bc
        ex de,hl
        ld bc,(graphics_y)
        add hl,bc
        ex de,hl
entry draw_to in(hl, de) clobbers(af, bc, de, hl)
        ld a,(draw_flags)
        ld c,a
        xor a
        ld (draw_flags),a
        bit 6,c
        jr nz,.and_back
        bit 7,c
        jp nz,graphics_move
.line:  ld a,(basic_ink)
        call graphics_corners           ; unlike LINE's, a level line goes from its first end
        ld h,e
        push hl
        ld l,b
        ld e,c
        pop bc
        ld a,b
        ld b,c
        ld c,a
        jp graphics_line
.and_back:
        bit 7,c
        ret nz
        ld bc,(graphics_x)
        push bc
        ld bc,(graphics_y)
        push bc
        call .line
        pop de
        pop hl
        jp graphics_move

.directions:
        db 'U', 0, -1, 'D', 0, 1, 'L', -1, 0, 'R', 1, 0
        db 'E', 1, -1, 'F', 1, 1, 'G', -1, 1, 'H', -1, -1
        db 0

; de times the scale, which is in quarters, rounded towards zero.
routine draw_scaled in(de) out(de) clobbers(af, hl) novideo
        ld a,(draw_scale)
        or a
        ret z
        call multiply_16_8
        ex de,hl
        bit 7,d
        jr z,.quarter
        inc de
        inc de
        inc de
.quarter:
        sra d
        rr e
        sra d
        rr e
        ret

routine negate_de in(de) out(de) clobbers(af) novideo
        xor a
        sub e
        ld e,a
        sbc a,a
        sub d
        ld d,a
        ret
