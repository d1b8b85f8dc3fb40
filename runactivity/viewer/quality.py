"""What each graphics preset spends on the picture."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Quality:
    samples: int
    anisotropy: int
    cascades_m: tuple[float, ...]  # The widths of the shadow maps, finest first.
    shadow_side: int
    soft: bool  # Blends between mipmaps, blurs the edges of shadows, and lights each pixel by itself.
    ground_chunk_m: float  # Of terrain and masts. Small ones take more draw calls, but waste fewer unseen vertices.
    batch_triangles: int | None  # A chunk of scenery with more is divided, and a train into its vehicles.
    terrain_error: float  # How many times coarser than the finest the terrain is.
    drops: int  # In the heaviest rain.
    sharpened: bool = False  # The shader filters the ground anisotropically itself.

    def in_software(self) -> "Quality":
        """With anisotropy, a software renderer takes a minute over a frame."""
        return replace(self, anisotropy=1, sharpened=self.anisotropy > 1)


PRESETS = {
    "low": Quality(0, 1, (100.0,), 512, False, 512.0, 6000, 4.0, 6000),
    "medium": Quality(2, 4, (80.0, 400.0), 1536, True, 1024.0, None, 2.0, 20_000),
    "high": Quality(4, 16, (50.0, 200.0, 800.0), 2048, True, 1024.0, None, 1.0, 40_000),
}
