; Unpacks ZX0, format 2. The packed data may be far.
;
; The stream alternates runs of fresh bytes with copies of earlier output. Lengths are Elias gamma
; codes whose bits are interleaved with stop bits, and the bits travel in bytes of their own.

; Unpacks the data at hl to the RAM at de.
routine unpack in(hl, de) clobbers(af, bc, de, hl) novideo
        ld ix,far_ldir
        ld iy,far_ldir
        jp unpack_stream

; Unpacks the data at hl to VRAM at de. Safe while the screen is shown.
routine unpack_to_vram in(hl, de) clobbers(af, bc, de, hl)
        ld ix,.fresh
        ld iy,.copy
        jp unpack_stream

; Copies bc bytes of VRAM from hl to de through the buffer. A pattern shorter than the buffer is
; read once and repeated, and a lone byte is a fill.
.copy:  push bc
        ld a,e
        sub l
        ld c,a
        ld a,d
        sbc a,h
        jr nz,.apart
        ld a,c
        cp unpack_buffer_size
        jr c,.repeat
.apart: pop bc
.chunk: push bc
        ld a,unpack_buffer_size
        call .at_most
        call .fetch
        add hl,bc
        ex (sp),hl
        sbc hl,bc
        push hl
        ld hl,unpack_buffer
        call .fresh
        pop bc
        pop hl
        ld a,b
        or c
        jr nz,.chunk
        ret

.repeat:
        ld b,0
        call .fetch
        ld a,c
        pop bc
        ex de,hl
        push af
        call vram_seek_write
        pop af
        add hl,bc
        ex de,hl
        push de
        ld e,a
        dec a
        jr z,.fill
        dec bc
        inc b
        inc c
.again: ld hl,unpack_buffer
        ld d,e
.byte:  ld a,(hl)
        out (vdp_data),a
        dec c
        jr nz,.more
        dec b
        jr z,.done
.more:  inc hl
        dec d
        jp nz,.byte
        jp .again
.fill:  ld a,(unpack_buffer)
        call vram_repeat
.done:  pop de
        ret

; bc = the lesser of bc and a.
.at_most:
        inc b
        dec b
        jr nz,.cap
        cp c
        ret nc
.cap:   ld b,0
        ld c,a
        ret

; Reads c bytes of VRAM from hl on into the buffer. Keeps all but af.
.fetch: call vram_seek_read
        push hl
        push bc
        ld hl,unpack_buffer
        ld b,c
        ld c,vdp_data
.in:    ini
        jp nz,.in
        pop bc
        pop hl
        ret

; Copies bc bytes from hl to VRAM at de, moving both on.
.fresh: ex de,hl
        call vram_seek_write
        add hl,bc
        ex de,hl
        jp vram_send

unpack_buffer_size equ 32
variable unpack_buffer unpack_buffer_size

; Minus the distance of the last copy.
variable unpack_distance 2

; The routine at ix moves fresh bytes and the one at iy earlier output, both as `ldir` does.
; Throughout, a holds the bits not yet used, followed by a one.
routine unpack_stream in(hl, de) clobbers(af, bc, de, hl)
    if banked
        ld a,(bank_current)
        push af
        push de
        ld de,0
        call far_find
        pop de
        call bank_select
        call .start
        pop af
        jp bank_select
.start:
    endif
        ld bc,-1
        ld (unpack_distance),bc
        ld a,80h
.fresh: call .number
        ex af,af'
    if banked
        call far_transfer
    else
        call .through_ix
    endif
        ex af,af'
        add a,a                 ; a number takes an odd count of bits, so one is always left
        jr c,.distance
        call .number
.copy:  ex af,af'
        push hl
        ld hl,(unpack_distance)
        add hl,de
        call .through_iy
        pop hl
        ex af,af'
        add a,a
        jr nc,.fresh

        ; The high part comes with its bits inverted: starting from -2 gives its complement.
.distance:
        ld c,-2
        call .digits
        inc c
        ret z                   ; 256 marks the end
        ld b,c
        ld c,(hl)
        call .step
        scf
        rr b
        rr c                    ; the bit that falls out is the length's first stop bit
        ld (unpack_distance),bc
        ld bc,1
        call nc,.digit
        inc bc
        jr .copy

.number:
        ld bc,1
.digits:
        add a,a
        jr nz,.stop
        ld a,(hl)
    if banked
        call .step
    else
        inc hl
    endif
        rla
.stop:  ret c
.digit: add a,a
        rl c
        rl b
        jr .digits

.step:
    if banked
        push af
        call far_step
        pop af
    else
        inc hl
    endif
        ret

    if !banked
.through_ix:
        jp (ix)
    endif
.through_iy:
        jp (iy)
