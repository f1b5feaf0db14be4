; Arrays sized at run time. Each is the address of the word that points at it, its whole size, and
; then its elements. They lie end to end from array_bottom to heap_end.

array_header equ 4

routine out_of_memory noreturn
        ld e,7
        jp basic_error

; hl * de, for an array's size.
routine array_size in(hl, de) out(hl) clobbers(af, bc, de) novideo
        ld b,h
        ld c,l
        call multiply_carries
        ret nc
        jp out_of_memory

; Points the word at hl to de zeroed bytes.
routine array_create in(hl, de) clobbers(af, bc, de, hl) novideo
        push hl
        ld hl,array_header
        add hl,de
        jp c,out_of_memory
        ld b,h
        ld c,l
        call heap_make_room
        jp c,out_of_memory
        ld hl,(array_bottom)
        push bc
        dec hl
        ld (hl),0
        ld d,h
        ld e,l
        dec de
        dec bc
        lddr
        ld (array_bottom),hl
        pop bc
        pop de
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (hl),c
        inc hl
        ld (hl),b
        ld hl,(array_bottom)
; Points the word of the array hl at its elements, and moves hl on to the next array.
array_publish:
        push hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ex de,hl
        ld (hl),e
        inc hl
        ld (hl),d
        pop hl
        add hl,bc
        ret

; Frees the array that the word at hl points to, zeroes the word, and closes the gap.
routine array_erase in(hl) clobbers(af, bc, de, hl) novideo
        ld e,(hl)
        ld (hl),0
        inc hl
        ld d,(hl)
        ld (hl),0
        ex de,hl
        dec hl
        ld b,(hl)
        dec hl
        ld c,(hl)
        dec hl
        dec hl
        ex de,hl
        call .move_owners
        ld hl,(array_bottom)
        push hl
        add hl,bc
        ld (array_bottom),hl
        ld h,d
        ld l,e
        add hl,bc
        ex de,hl
        pop bc
        push hl
        sbc hl,bc
        ld b,h
        ld c,l
        pop hl
        ret z
        push de
        dec hl
        dec de
        lddr
        ld hl,(array_bottom)
.array: call array_publish
        pop de
        push de
        sbc hl,de
        add hl,de
        jr c,.array
        pop de
        ret

; Strings' blocks lose their owners in the bc bytes at de, and follow those in the arrays below.
.move_owners:
        ld ix,heap_start
.block: push ix
        pop hl
        push de
        ld de,(string_top)
        or a
        sbc hl,de
        pop de
        ret nc
        ld l,(ix+0)
        ld h,(ix+1)
        or a
        sbc hl,de
        jr c,.below
        sbc hl,bc
        jr nc,.next
        ld (ix+1),0
        jr .next
.below: add hl,de
        push hl
        push de
        ld de,(array_bottom)
        or a
        sbc hl,de
        pop de
        pop hl
        jr c,.next
        add hl,bc
        ld (ix+0),l
        ld (ix+1),h
.next:  push bc
        ld c,(ix+2)
        ld b,0
        add ix,bc
        ld c,block_header
        add ix,bc
        pop bc
        jr .block
