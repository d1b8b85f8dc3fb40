import numpy as np

from assets.raster import Film

RED_AND_BLUE = np.array([[(255, 0, 0, 255), (0, 0, 255, 255)]], np.uint8)


def draw_strip(film, texture, right_m, nearness=1.0):
    """It fills the film. Its left end is 1 m away, and u runs from 0 there to 1 at its right end."""
    places = np.array([(0, 0), (100, 0), (100, 4), (0, 0), (100, 4), (0, 4)], float)
    u = places[:, 0] / 100
    corners = np.column_stack([places, np.ones(6)]) * (1 + u * (right_m - 1))[:, None]
    values = np.column_stack([np.full(6, nearness), u, np.zeros(6), np.ones(6), np.zeros(6)])
    film.draw(corners.reshape(2, 3, 3), values.reshape(2, 3, 5), texture)


def test_the_near_half_of_a_receding_wall_looks_larger():
    film = Film(100, 4)
    draw_strip(film, RED_AND_BLUE, right_m=3.0)

    # Its middle is 2 m away, so it is seen at 0.5 x 3 / 2 of the width.
    assert film.pixels[..., 0].tolist() == [[255] * 75 + [0] * 25] * 4


def test_what_is_behind_shows_only_through_holes():
    film, holed = Film(100, 4), RED_AND_BLUE.copy()
    holed[0, 1, 3] = 0
    draw_strip(film, holed, 1.0, nearness=2.0)
    draw_strip(film, np.full((1, 1, 4), 255, np.uint8), 1.0)

    assert film.pixels[2, :, 1].tolist() == [0] * 50 + [255] * 50
