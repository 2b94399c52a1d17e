// The hooks of order-independent transparency, as oit.py needs them.
#if defined(RUNNER_FRAGMENT) && !defined(RUNNER_OIT)
#define RUNNER_OIT

#ifdef OIT_ALPHA_ONLY
layout(location = 0) out vec4 runnerAbsorbance;

void executeAlphaOnlyPhase(float depth, float alpha) {
    runnerAbsorbance = vec4(min(-log(max(1.0 - alpha, 1e-6)), 4.0), depth, 0.0, 0.0);
}
#endif

#ifdef OIT_ACCUMULATE
uniform sampler2D RunnerTransmittance;

vec4 sampleColorForAccumulation(vec4 colour) {
    return vec4(colour.rgb * colour.a, colour.a) * texelFetch(RunnerTransmittance, ivec2(gl_FragCoord.xy), 0).r;
}
#endif

#endif
