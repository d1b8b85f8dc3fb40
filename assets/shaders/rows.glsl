uniform samplerBuffer poses;

mat4 pose_of(float part) {
    int row = 4 * int(part);
    return mat4(texelFetch(poses, row), texelFetch(poses, row + 1), texelFetch(poses, row + 2), texelFetch(poses, row + 3));
}
