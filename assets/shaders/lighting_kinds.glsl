// As Lighting in viewer/surfaces.py.
const int GLOSSY = 1, FULL_BRIGHT = 2, FOLIAGE = 3, DIM = 4, DARK = 5, ADDITIVE = 6, WATER = 7, DRAPED = 8, TREE = 9;
const int LAMP = 10, LENS = 11, HALO = 12;
