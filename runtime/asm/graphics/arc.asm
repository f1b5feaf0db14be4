; CIRCLE's angles and aspect. Like the interpreter, this takes an angle for a count of the
; circle's points, as if they were evenly spaced.

angle_given equ 1
angle_has_spoke equ 2
; An eighth has at most this many more points than `arc_eighth` says.
arc_margin equ 4

; For the start and the end: its flags, then its share of a turn as a number.
angle_size equ 9
variable arc_angles 2 * angle_size
; The count of points in an eighth.
variable arc_eighth 2
; For the lesser and the greater angle: its count of points and its flags.
variable arc_limits 6
; 1 for the arc between those two, or -1 for what lies outside them.
variable arc_side 1
; For each eighth: 0 if all of it is drawn, 1 if none, or 2 if a limit is in or near it.
variable arc_eighths 8 within_page
; The axis that is squeezed, or 0, and by how many 256ths.
variable ellipse_axis 1
variable ellipse_ratio 1

routine circle_end in(hl) novideo
        ld de,arc_angles + angle_size
        jr .angle
entry circle_start in(hl) novideo
        ld de,arc_angles
.angle: push de
        ld a,(hl)
        or a
        jr nz,.signed
        inc hl
        inc hl
        ld a,(hl)
        dec hl
        dec hl
.signed:
        rla
        sbc a,a
        and angle_has_spoke
        inc a
        ld (de),a
        call number_abs
        call number_single
        ld de,.turns_in_a_radian
        call number_multiply
        pop de
        inc de
        push de
        call number_store
        pop hl
        call number_single
        ld de,number_unity
        call number_compare
        dec a
        ret nz
        jp illegal_function_call
.turns_in_a_radian:
        db 40h, 15h, 91h, 55h, 0, 0, 0, 0

hook circle_forget when circle_start
        ld (arc_angles),a
        ld (arc_angles + angle_size),a

hook circle_begins when circle_start
        push hl
        call arc_measure
        pop hl

; Finds the limits for radius hl.
routine arc_measure in(hl) novideo
        ld a,(arc_angles)
        ld b,a
        ld a,(arc_angles + angle_size)
        or b
        ex de,hl
        ld hl,arc_eighths
        ld b,8
        jp z,fill_bytes
        ex de,hl
        call number_from_integer
        ld de,.sine_of_an_eighth
        call number_multiply
        call number_to_integer
        ld (arc_eighth),hl
        ld hl,arc_angles
        ld de,0
        call .limit
        push af
        push hl
        ld hl,arc_angles + angle_size
        ld de,0FFFFh
        call .limit
        pop de
        pop bc
        ld c,a
        or a
        sbc hl,de
        add hl,de
        sbc a,a
        or 1
        ld (arc_side),a
        ld a,b
        jp p,.ordered
        ex de,hl
        ld a,c
        ld c,b
.ordered:
        ld (arc_limits),de
        ld (arc_limits + 2),a
        ld (arc_limits + 3),hl
        ld a,c
        ld (arc_limits + 5),a
        ld hl,0
        ld ix,arc_eighths
        ld b,8
.eighth:
        ld de,-arc_margin
        call .limits_before
        ld c,a
        ld de,(arc_eighth)
        add hl,de
        ld de,arc_margin
        call .limits_before
        cp c
        ld a,2
        jr nz,.sorted
        ld a,(arc_side)
        rlca
        xor c
        cpl
        and 1
.sorted:
        ld (ix+0),a
        inc ix
        djnz .eighth
        ret

; How many of the two limits are under hl + de.
.limits_before:
        push hl
        xor a
        adc hl,de
        jp m,.counted
        ex de,hl
        ld hl,(arc_limits)
        or a
        sbc hl,de
        adc a,0
        ld hl,(arc_limits + 3)
        sbc hl,de
        adc a,0
.counted:
        pop hl
        ret

; The count of the angle at hl, or de if it was not given, with its flags in a.
.limit: ld a,(hl)
        inc hl
        ex de,hl
        or a
        ret z
        push af
        push de
        ld hl,(arc_eighth)
        ld de,8
        call integer_multiply
        pop de
        call number_multiply
        call number_to_address
        pop af
        ret
.sine_of_an_eighth:
        db 40h, 70h, 71h, 07h, 0, 0, 0, 0

hook circle_point when circle_start
        add a,low arc_eighths
        ld c,a
        ld b,high arc_eighths
        ld a,(bc)
        dec a
        ret z
        jp p,arc_point

; Draws point (hl,de) of the eighth at bc if it is on the arc, and a spoke if it ends one that has it.
routine arc_point in(hl, de, bc) clobbers(af, bc, de, hl)
        ld a,c
        sub low arc_eighths
        ld b,a
        push hl
        push de
        ld hl,0
        ld de,(circle_near)
        inc b
        bit 0,b
        jr nz,.forwards
        or a
        sbc hl,de
        ex de,hl
.forwards:
        ex de,hl
        ld de,(arc_eighth)
        res 0,b
        inc b
        jr .counted
.count: add hl,de
.counted:
        djnz .count
        ld de,(arc_limits)
        ld a,(arc_limits + 2)
        or a
        sbc hl,de
        add hl,de
        jr z,.end
        jr c,.outside
        ld de,(arc_limits + 3)
        ld a,(arc_limits + 5)
        sbc hl,de
        jr z,.end
        ccf
.outside:
        pop de
        pop hl
        sbc a,a
        ld b,a
        ld a,(arc_side)
        xor b
        ret m
        jp graphics_plot

.end:   pop de
        pop hl
        and angle_has_spoke
        jp z,graphics_plot
        call graphics_clamp
        ld b,l
        ld c,e
        ld hl,(graphics_x)
        ld de,(graphics_y)
        call graphics_clamp
        jp graphics_line

routine circle_aspect in(hl) novideo
        push hl
        call number_sign
        dec a
        jp nz,illegal_function_call
        pop hl
        push hl
        ld de,number_unity
        call number_compare
        pop hl
        dec a
        ld a,axis_y
        jr nz,.scale
        ex de,hl
        ld hl,number_unity
        call number_divide
        ld a,axis_x
.scale: push af
        ld de,.ratio_of_one
        call number_multiply
        call number_to_integer
        pop af
        dec h
        ret z
        ld (ellipse_axis),a
        ld a,l
        ld (ellipse_ratio),a
        ret
.ratio_of_one:
        db 0, 0, 1

hook circle_forget when circle_aspect
        ld (ellipse_axis),a

hook circle_squeeze when circle_aspect
        push hl
        ld hl,ellipse_axis
        cp (hl)
        call z,ellipse_squeeze
        pop hl

; Scales de by the ratio, to the nearest.
routine ellipse_squeeze in(de) out(de) clobbers(f, hl) novideo
        push af
        push de
        ld a,(ellipse_ratio)
        ld h,a
        call multiply_8
        ld de,128
        add hl,de
        pop de
        ld e,d
        ld d,0
        ld l,h
        ld h,d
        ld a,e
        or a
        jr z,.scaled
        push hl
        ld a,(ellipse_ratio)
        call multiply_16_8
        pop de
        add hl,de
.scaled:
        ex de,hl
        pop af
        ret
