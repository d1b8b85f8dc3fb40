"""What each binary block holds, since the file itself does not say.

u: unsigned, i: signed, f: float, s: string, B: a child block, *: the last one again, to the block's end.
A block that is not listed is skipped.
"""

CORE_TABLE, TRAIN_TABLE = 0, 4

_CORE = """
71 shape B*             72 shader_names uB*      129 named_shader s       7 points uB*
2 point fff             9 uv_points uB*          8 uv_point ff            5 normals uB*
3 vector fff            11 colours uB*           10 colour ffff           66 matrices uB*
65 matrix f*            14 images uB*            13 image s               16 textures uB*
15 texture uufu         18 light_materials uB*   17 light_material uuuuuf
79 light_model_cfgs uB* 80 light_model_cfg uB    81 uv_ops uB*            84 uv_op_copy uu
83 uv_op_share u        85 uv_op_uniformscale u  87 uv_op_nonuniformscale u
89 uv_op_transform u    92 uv_op_reflectmap u    93 uv_op_reflectmapfull u                97 uv_op_embossbump u
94 uv_op_spheremap u    95 uv_op_spheremapfull u 96 uv_op_specularmap u
47 vtx_states uB*       46 vtx_state uuiuui      55 prim_states uB*       54 prim_state uuBfiuuu
61 tex_idxs u*          31 lod_controls uB*      32 lod_control B*        36 distance_levels uB*
37 distance_level B*    34 distance_level_header B*                       35 dlevel_selection f
67 hierarchy ui*        38 sub_objects uB*       39 sub_object B*         50 vertices uB*
48 vertex uuuuuB        49 vertex_uvs u*         53 primitives uB*        56 prim_state_idx u
60 indexed_trilist B*   63 vertex_idxs u*
29 animations uB*       28 animation uuB*        27 anim_nodes uB*        26 anim_node B*
25 controllers uB*      24 tcb_rot uB*           20 tcb_key uf*           23 slerp_rot uffff
21 linear_pos uB*       19 linear_key ufff

136 terrain B*                       137 terrain_errthreshold_scale f     251 terrain_water_height_offset f*
139 terrain_samples B*               140 terrain_nsamples u               141 terrain_sample_rotation f
142 terrain_sample_floor f           143 terrain_sample_scale f           144 terrain_sample_size f
145 terrain_sample_fbuffer s         146 terrain_sample_ybuffer s         147 terrain_sample_ebuffer s
148 terrain_sample_nbuffer s         151 terrain_shaders uB*              152 terrain_shader sB*
153 terrain_texslots uB*             154 terrain_texslot sii              155 terrain_uvcalcs uB*
156 terrain_uvcalc iiif              157 terrain_patches B*               158 terrain_patchsets uB*
159 terrain_patchset B*              160 terrain_patchset_distance u      161 terrain_patchset_npatches u
163 terrain_patchset_patches B*      164 terrain_patchset_patch uffffffufffffff
"""

_TRAIN = """
75 Tr_Worldfile B*      76 Tr_Watermark u        3 Static B*              5 TrackObj B*
6 Dyntrack B*           8 Forest B*              9 Telepole B*            11 CollideObject B*
17 Signal B*            56 Gantry B*             57 CarSpawner B*         59 Pickup B*
60 Platform B*          61 Siding B*             62 LevelCr B*            63 Transfer B*
64 Speedpost B*         65 Hazard B*             108 UiD u                95 FileName s
97 Position fff         645 QDirection ffff      298 Matrix3x3 f*         104 StaticFlags u
283 VDbId u             622 TrItemId uu          119 SectionIdx u         109 TrackSections B*
110 TrackSection Buff   120 SectionCurve u       854 TreeTexture s        203 ScaleRange ff
201 Area ff             200 Population u         855 TreeSize ff          852 Width f
853 Height f            823 LevelCrData uu       158 SignalSubObj u       186 SignalUnits uB*
187 SignalUnit uB       834 Speed_Digit_Tex s    831 Speed_Sign_Shape uf* 839 Speed_Text_Size fff
822 LevelCrParameters ff                         824 LevelCrTiming fff    816 CarFrequency f
817 CarAvSpeed f        88 Tr_Worldsoundfile B*  67 Soundsource B*        68 Soundregion B*
863 SoundregionTrackType u                       864 SoundregionRoty f
204 StartPosition fff   205 EndPosition fff      791 Config u             813 PickupAnimData uf
"""

# Lower-case name: (table, id, layout).
LAYOUTS = {
    name.lower(): (table, int(token), layout)
    for table, words in ((CORE_TABLE, _CORE.split()), (TRAIN_TABLE, _TRAIN.split()))
    for token, name, layout in zip(words[::3], words[1::3], words[2::3], strict=True)
}
