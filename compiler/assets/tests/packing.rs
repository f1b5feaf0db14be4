//! Drawing and packing, checked against text art: a hex digit for a colour, `.` for transparent.

use msxc_assets::*;

fn art(rows: &[&str]) -> Picture {
    Picture::from_fn(rows[0].len(), rows.len(), |x, y| {
        Colour::new(char::from(rows[y].as_bytes()[x]).to_digit(16).unwrap_or(0) as u8)
    })
}

fn stripes(row: &str) -> Picture {
    art(&[row; 8])
}

#[test]
fn tiles_unpack_to_the_pixels_they_came_from() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let pairs = [(); 8].map(|()| [random.u8(..4), random.u8(..4)]);
        let picture = Picture::from_fn(8, 8, |_, y| Colour::new(pairs[y][random.usize(..2)]));
        assert_eq!(Tile::pack(&picture, 0, 0).unwrap().picture(), picture);
    }
}

#[test]
fn a_third_colour_is_named_where_the_artist_sees_it() {
    let error = pack_tiles(&stripes("1111111111441181")).unwrap_err();
    assert_eq!(error.pixel, Some((14, 0)));
    assert_eq!(
        error.message,
        "pixel 14, 0 is red, but its row of eight already has black and dark_blue"
    );
}

#[test]
fn tiles_slide_into_each_other_unless_three_colours_meet() {
    let tiles = pack_tiles(&stripes("111111ff1111111144111111")).unwrap();
    assert_eq!(tiles[0].shifted(&tiles[1], 3).unwrap().picture(), stripes("111ff111"));
    assert!(tiles[0].shifted(&tiles[2], 1).is_err());
}

#[test]
fn sprites_split_by_colour_with_the_fullest_layer_first() {
    let picture = art(&["8........ff", ".........f."]);
    let layers = pack_sprite(&picture, SpriteSize::Large).unwrap();
    assert_eq!(
        layers.iter().map(|layer| layer.colour.name()).collect::<Vec<_>>(),
        ["white", "red"]
    );
    assert_eq!(layers[0].pattern[16..18], [0x60, 0x40]);
    assert_eq!(layers[1].pattern[0], 0x80);

    let small = pack_sprite(&picture.mirrored(), SpriteSize::Small).unwrap();
    assert_eq!((small[1].x, small[1].pattern[0]), (8, 0x20));
    assert_eq!(pack_sprite(&art(&["12345"]), SpriteSize::Small).unwrap_err().pixel, Some((4, 0)));
}

#[test]
fn shapes_are_drawn_and_clipped() {
    let mut picture = Picture::new(7, 7, Colour::TRANSPARENT);
    picture.circle((3, 3), 3, Colour::BLACK, false);
    picture.fill((3, 3), Colour::new(2));
    picture.line((i32::MIN, 3), (i32::MAX, 3), Colour::new(3));
    let expected = ["..111..", ".12221.", "1222221", "3333333", "1222221", ".12221.", "..111.."];
    assert_eq!(picture, art(&expected));

    let mut picture = Picture::new(5, 3, Colour::TRANSPARENT);
    assert_eq!(picture.draw("r2 ND2 bm+1,0 c8 a3 s8 r", (0, 0), Colour::WHITE), Ok((3, 2)));
    assert_eq!(picture, art(&["fff8.", "..f8.", "..f8."]));
    assert_eq!(picture.draw("U2é", (0, 0), Colour::WHITE).unwrap_err().bytes, 2..4);
}

#[test]
fn the_font_has_a_distinct_glyph_for_ascii_and_accented_letters() {
    let characters: Vec<char> = (' '..='~').chain("ÁÀÂÃÄÇÉÊÍÑáàâãäçéêíñóôõöúüß¿".chars()).collect();
    let glyphs: std::collections::HashSet<_> =
        characters.iter().map(|&character| glyph(character).unwrap()).collect();
    assert_eq!(glyphs.len(), characters.len());
    assert_eq!(glyph('あ'), None);
}
