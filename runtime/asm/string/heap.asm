; The free RAM: strings' blocks grow up from heap_start, and run-time arrays down from heap_end.
;
; A string is the address of a descriptor: its length, then the address of its bytes, which are in
; ROM or in a block. A block is its owner's descriptor (0 for none), its capacity, then its bytes.
; It lives while its owner points at it or a temporary points into it, so collecting needs no list
; of variables. A variable keeps its block for as long as its values fit.

block_header equ 3
string_most_temporaries equ 40

variable string_top 2
; The end of the last block that has an owner: those above hold only temporaries.
variable string_kept 2
variable array_bottom 2

; The first descriptor is not used, so that the one before any other is no variable's.
variable string_temporaries 3*(string_most_temporaries+1) within_page
; The low byte of the newest temporary's address.
variable string_newest 1

hook boot when string_top
        call heap_reset

; Forgets every string and run-time array.
routine heap_reset clobbers(af, hl) novideo
        ld hl,heap_end
        ld (array_bottom),hl
        ld hl,heap_start
        ld (string_kept),hl
; Forgets the temporaries.
entry string_begin clobbers(af, hl) novideo
        ld hl,(string_kept)
        ld (string_top),hl
        ld a,low string_temporaries
        ld (string_newest),a
        ret

; FRE: hl = the free bytes.
routine heap_free out(hl) clobbers(af, bc, de) novideo
        call heap_collect
heap_room:
        ld hl,(array_bottom)
        ld de,(string_top)
        or a
        sbc hl,de
        ret

; cf if bc bytes are not free even after collecting; de = string_top. Keeps bc.
routine heap_make_room
        call heap_room
        sbc hl,bc
        ret nc
        push bc
        call heap_free
        pop bc
        sbc hl,bc
        ret

; de = the bytes of a new block of capacity a, without an owner. Keeps a.
routine heap_claim
        ld c,a
        ld b,0
        ld hl,(string_top)
        ld d,h
        ld e,l
        add hl,bc
        inc hl
        inc hl
        inc hl
        ld (string_top),hl
        ld bc,(array_bottom)
        sbc hl,bc
        jr nc,.full
        ex de,hl
        ld (hl),0
        inc hl
        ld (hl),0
        inc hl
        ld (hl),a
        inc hl
        ex de,hl
        ret
.full:  ld (string_top),de
        push af
        ld hl,block_header+1
        ld c,a
        ld b,0
        add hl,bc
        ld b,h
        ld c,l
        call heap_make_room
        ld e,14
        jp c,basic_error
        pop af
        jr heap_claim

; Slides the living blocks down, and shrinks owned ones to their strings.
routine heap_collect
        ld hl,heap_start
        ld d,h
        ld e,l
.block: ld bc,(string_top)
        or a
        sbc hl,bc
        jr nc,.done
        add hl,bc
        push hl
        pop ix
        ld bc,block_header
        add hl,bc
        ld c,(ix+2)
        push hl
        add hl,bc
        ex (sp),hl
        ; bc = the bytes to keep of the block, which goes from ix to de with its bytes now at hl.
        ld c,b
        call .move_owner
        call .move_temporaries
        ld a,b
        or c
        jr z,.next
        push ix
        pop hl
        ldir
.next:  pop hl
        jr .block
.done:  ld (string_top),de
        ld (string_kept),de
        ret

.move_owner:
        ld a,(ix+1)
        or a
        ret z
        ld iyh,a
        ld a,(ix+0)
        ld iyl,a
        ld a,(iy+1)
        cp l
        ret nz
        ld a,(iy+2)
        cp h
        ret nz
        call .move
        ; A temporary may be looking beyond the owner's length.
        ld a,(string_newest)
        cp low string_temporaries
        jr nz,.keep
        ld a,(iy+0)
        ld (ix+2),a
.keep:  ld a,(ix+2)
        add a,block_header
        ld c,a
        ld b,0
        rl b
        ret

.move_temporaries:
        ld iy,string_temporaries
.temporary:
        ld a,(string_newest)
        cp iyl
        ret z
        inc iy
        inc iy
        inc iy
        ld a,(iy+1)
        sub l
        ex af,af'
        ld a,(iy+1)
        cp l
        ld a,(iy+2)
        sbc a,h
        jr nz,.temporary
        ex af,af'
        cp (ix+2)
        jr nc,.temporary
        call .move
        call .keep
        jr .temporary

; Moves the descriptor iy's address as far as its block moves.
.move:  push hl
        ld l,(iy+1)
        ld h,(iy+2)
        add hl,de
        push ix
        pop bc
        or a
        sbc hl,bc
        ld (iy+1),l
        ld (iy+2),h
        pop hl
        ret

; hl = the bytes of the string hl; a = its length. Keeps the rest.
routine string_bytes
        ld a,(hl)
        push de
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ex de,hl
        pop de
        ret

; Copies the bytes of the string hl to de, and moves de past them.
routine string_write
        ld c,(hl)
        inc hl
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
; The same for c bytes at hl.
bytes_write:
        xor a
        ld b,a
        or c
        ret z
        ldir
        ret

; Gives back the descriptor hl if it is the newest temporary. Changes only af.
routine string_release
        ld a,(string_newest)
        cp l
        ret nz
        ld a,h
        cp high string_temporaries
        ret nz
        ld a,l
        sub 3
        ld (string_newest),a
        ret

; hl = a temporary of a bytes, for the caller to fill at de.
routine string_allocate in(a) out(hl, de) clobbers(af, bc) novideo
        call heap_claim
; hl = a temporary for the a bytes at de. Keeps de.
string_temporary:
        ld c,a
        ld a,(string_newest)
        cp low (string_temporaries+3*string_most_temporaries)
        jr z,.too_many
        add a,3
        ld (string_newest),a
        ld l,a
        ld h,high string_temporaries
        ld (hl),c
        inc l
        ld (hl),e
        inc l
        ld (hl),d
        ld l,a
        ret
.too_many:
        ld e,16
        jp basic_error

; Assigns the string hl to the variable de.
routine string_store in(hl, de) clobbers(af, bc, de, hl) novideo
        push hl
        ld a,(hl)
        ex de,hl
        push hl
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld c,a
        ld a,d
        cp high heap_start
        jr c,.no_block
        dec de
        ld a,(de)
        inc de
        cp c
        jr c,.no_block
        pop hl
        ld (hl),c
        pop hl
        jp string_write
.no_block:
        pop de
        pop hl
        inc hl
        inc hl
        ld a,(hl)
        dec hl
        dec hl
        cp high heap_start
        jr c,.share
        ld a,c
        or a
        jp nz,string_store_new
        ld (de),a
        ret
.share: ld bc,3
        ldir
        ret

; The same for a temporary that has a whole block to itself. If it is long, the variable takes
; the block, which is quicker than copying even with the collecting that follows.
routine string_adopt in(hl, de) clobbers(af, bc, de, hl) novideo
        ld a,(hl)
        cp 32
        jp c,string_store
        push de
        ld bc,3
        ldir
        ld hl,(string_top)
        ld (string_kept),hl
        pop hl
        jp string_own

; Gives the variable de a new block that holds the string hl, which may be the variable itself.
routine string_store_new
        ld a,(hl)
; The same with a capacity of a.
string_store_roomy:
        push de
        push hl
        call heap_claim
        ld hl,(string_top)
        ld (string_kept),hl
        pop hl
        push de
        ld a,(hl)
        push af
        call string_write
        pop af
        pop de
        pop hl
        ld (hl),a
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        dec hl
        dec hl
; Makes the variable hl the owner of its block, if it has one.
string_own:
        ld d,h
        ld e,l
        call string_bytes
        ld a,h
        cp high heap_start
        ret c
        dec hl
        dec hl
        ld (hl),d
        dec hl
        ld (hl),e
        ret

routine string_swap in(hl, de) clobbers(af, bc, de, hl) novideo
        push hl
        push de
        ld b,3
        call memory_swap
        pop hl
        call string_own
        pop hl
        jp string_own
