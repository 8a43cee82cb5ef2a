#include "contender.h"

#include <SDL3/SDL.h>

#include "sdl_frag.shader.h"
#include "sdl_vert.shader.h"

static SDL_GPUDevice *device;
static SDL_GPUCommandBuffer *list;
static SDL_GPURenderPass *open_pass;
static SDL_GPUTexture *target;
static SDL_GPUGraphicsPipeline *pipelines[PIPELINES];
static SDL_GPUBuffer *materials[MATERIALS], *vertices[MESHES], *indices[MESHES];

static void *checked(void *object) {
    if (!object)
        give_up("SDL", SDL_GetError());
    return object;
}

static SDL_GPUBuffer *make_buffer(SDL_GPUBufferUsageFlags usage) {
    return checked(SDL_CreateGPUBuffer(device, &(SDL_GPUBufferCreateInfo){.usage = usage, .size = BUFFER_BYTES}));
}

static SDL_GPUShader *make_shader(ScreeShader shader, SDL_GPUShaderStage stage) {
    SDL_GPUShaderCreateInfo info = {.code_size = shader.spirv_bytes,
                                    .code = (const Uint8 *)shader.spirv,
                                    .entrypoint = "main",
                                    .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                    .stage = stage,
                                    .num_storage_buffers = stage == SDL_GPU_SHADERSTAGE_FRAGMENT,
                                    .num_uniform_buffers = stage == SDL_GPU_SHADERSTAGE_VERTEX};
    return checked(SDL_CreateGPUShader(device, &info));
}

static void make_pipelines(void) {
    SDL_GPUGraphicsPipelineCreateInfo info = {
        .vertex_shader = make_shader(sdl_vert, SDL_GPU_SHADERSTAGE_VERTEX),
        .fragment_shader = make_shader(sdl_frag, SDL_GPU_SHADERSTAGE_FRAGMENT),
        .vertex_input_state = {&(SDL_GPUVertexBufferDescription){.pitch = VERTEX_BYTES}, 1,
                               &(SDL_GPUVertexAttribute){.format = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3}, 1},
        .rasterizer_state.enable_depth_clip = true,
        .target_info = {&(SDL_GPUColorTargetDescription){.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM}, 1},
    };
    for (int i = 0; i < PIPELINES; i++) {
        info.rasterizer_state.cull_mode = i & 1 ? SDL_GPU_CULLMODE_BACK : SDL_GPU_CULLMODE_NONE;
        info.rasterizer_state.front_face = i & 2 ? SDL_GPU_FRONTFACE_CLOCKWISE : SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE;
        pipelines[i] = checked(SDL_CreateGPUGraphicsPipeline(device, &info));
    }
    SDL_ReleaseGPUShader(device, info.vertex_shader);
    SDL_ReleaseGPUShader(device, info.fragment_shader);
}

static void open_device(const char *device_name, bool validate) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    if (!SDL_Init(SDL_INIT_VIDEO))
        give_up("SDL", SDL_GetError());
    SDL_PropertiesID wishes = SDL_CreateProperties();
    SDL_GPUVulkanOptions vulkan_1_3 = {.vulkan_api_version = 1 << 22 | 3 << 12};
    SDL_SetBooleanProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
    SDL_SetBooleanProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, validate);
    SDL_SetPointerProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_OPTIONS_POINTER, &vulkan_1_3);
    device = checked(SDL_CreateGPUDeviceWithProperties(wishes));
    SDL_DestroyProperties(wishes);
    const char *chosen = SDL_GetStringProperty(SDL_GetGPUDeviceProperties(device), SDL_PROP_GPU_DEVICE_NAME_STRING, "");
    if (SDL_strcmp(chosen, device_name) != 0)
        give_up("SDL chose another device", chosen);

    SDL_GPUTextureCreateInfo canvas = {.format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                       .usage = SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                       .width = TARGET_SIDE,
                                       .height = TARGET_SIDE,
                                       .layer_count_or_depth = 1,
                                       .num_levels = 1};
    target = checked(SDL_CreateGPUTexture(device, &canvas));
    make_pipelines();
    for (int i = 0; i < MATERIALS; i++)
        materials[i] = make_buffer(SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ);
    for (int i = 0; i < MESHES; i++) {
        vertices[i] = make_buffer(SDL_GPU_BUFFERUSAGE_VERTEX);
        indices[i] = make_buffer(SDL_GPU_BUFFERUSAGE_INDEX);
    }
}

static void begin(void) {
    list = checked(SDL_AcquireGPUCommandBuffer(device));
    SDL_GPUColorTargetInfo color = {.texture = target, .load_op = SDL_GPU_LOADOP_CLEAR};
    open_pass = checked(SDL_BeginGPURenderPass(list, &color, 1, NULL));
}

static void record(const Draw *draws, size_t count) {
    SDL_GPUCommandBuffer *commands = list;
    SDL_GPURenderPass *pass = open_pass;
    for (const Draw *draw = draws; draw < draws + count; draw++) {
        if (draw->pipeline != KEEP)
            SDL_BindGPUGraphicsPipeline(pass, pipelines[draw->pipeline]);
        if (draw->material != KEEP)
            SDL_BindGPUFragmentStorageBuffers(pass, 0, &materials[draw->material], 1);
        if (draw->mesh != KEEP) {
            SDL_BindGPUVertexBuffers(pass, 0, &(SDL_GPUBufferBinding){vertices[draw->mesh], 0}, 1);
            SDL_BindGPUIndexBuffer(pass, &(SDL_GPUBufferBinding){indices[draw->mesh], 0},
                                   SDL_GPU_INDEXELEMENTSIZE_16BIT);
        }
        SDL_PushGPUVertexUniformData(commands, 0, draw->transform, sizeof draw->transform);
        SDL_DrawGPUIndexedPrimitives(pass, INDEX_COUNT, 1, 0, 0, 0);
    }
}

static void end(void) {
    SDL_EndGPURenderPass(open_pass);
    if (!SDL_CancelGPUCommandBuffer(list))
        give_up("SDL", SDL_GetError());
}

static void close_device(void) {
    for (int i = 0; i < PIPELINES; i++)
        SDL_ReleaseGPUGraphicsPipeline(device, pipelines[i]);
    for (int i = 0; i < MATERIALS; i++)
        SDL_ReleaseGPUBuffer(device, materials[i]);
    for (int i = 0; i < MESHES; i++) {
        SDL_ReleaseGPUBuffer(device, vertices[i]);
        SDL_ReleaseGPUBuffer(device, indices[i]);
    }
    SDL_ReleaseGPUTexture(device, target);
    SDL_DestroyGPUDevice(device);
    SDL_Quit();
}

const Contender sdl_contender = {"SDL", open_device, begin, record, end, close_device};
