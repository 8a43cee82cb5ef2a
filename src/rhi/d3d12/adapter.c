/* Finding the devices, and what they can do. */
#define INITGUID /* this file holds the interfaces' identifiers */
#include "rhi/d3d12/gpu.h"

#include "base/library.h"
#include "rhi/adapters.h"

enum {
    VENDOR_MESA = 0x10005, /* lavapipe, which Wine does not flag as software */
};

typedef struct Adapter {
    ID3D12Device *device;
    ScreeDeviceInfo info;
} Adapter;

typedef struct Adapters {
    IDXGIFactory4 *factory;
    Adapter items[MAX_ADAPTERS];
    uint32_t count;
} Adapters;

ScreeResult d3d_check(HRESULT code, const char *action) {
    if (SUCCEEDED(code))
        return SCREE_OK;
    if (code == E_OUTOFMEMORY)
        return FAIL(SCREE_ERROR_MEMORY, "cannot %s: out of memory", action);
    if (code == DXGI_ERROR_DEVICE_REMOVED || code == DXGI_ERROR_DEVICE_RESET || code == DXGI_ERROR_DEVICE_HUNG ||
        code == DXGI_ERROR_DRIVER_INTERNAL_ERROR)
        return FAIL(SCREE_ERROR_DEVICE_LOST, "cannot %s: the device was lost", action);
    return FAIL(SCREE_ERROR_DEVICE, "cannot %s: Direct3D 12 error 0x%08lX", action, (unsigned long)code);
}

static ScreeCapabilities capabilities_of(ID3D12Device *device) {
    D3D12_FEATURE_DATA_D3D12_OPTIONS options = {0};
    ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_D3D12_OPTIONS, &options, sizeof options);
    ScreeCapabilities found = SCREE_CAN_INDIRECT_COUNT | SCREE_CAN_TIMESTAMPS | SCREE_CAN_FRAGMENT_STORES |
                              SCREE_CAN_PLACE_RESOURCES | SCREE_CAN_PRESENT;
    if (options.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_2)
        found |= SCREE_CAN_TABLE;
    if (options.ResourceBindingTier >= D3D12_RESOURCE_BINDING_TIER_3 && options.TypedUAVLoadAdditionalFormats)
        found |= SCREE_CAN_TABLE_STORAGE;
    return found;
}

static ScreeDeviceInfo describe(ID3D12Device *device, const DXGI_ADAPTER_DESC1 *desc) {
    D3D12_FEATURE_DATA_ARCHITECTURE architecture = {0};
    ID3D12Device_CheckFeatureSupport(device, D3D12_FEATURE_ARCHITECTURE, &architecture, sizeof architecture);
    ScreeDeviceInfo info = {
        .driver = "Direct3D 12, shader model 5.1",
        .backend = SCREE_BACKEND_D3D12,
        .kind = architecture.UMA ? SCREE_DEVICE_INTEGRATED : SCREE_DEVICE_DISCRETE,
        .vendor_id = desc->VendorId,
        .capabilities = capabilities_of(device),
        .limits = {.memory_bytes = desc->DedicatedVideoMemory + (architecture.UMA ? desc->SharedSystemMemory : 0),
                   .max_buffer_bytes = UINT64_C(2) << 30,
                   .max_storage_binding_bytes = 512 << 20,
                   .max_uniform_binding_bytes = D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT * 16,
                   .binding_alignment_bytes = BINDING_ALIGNMENT_BYTES,
                   .max_texture_size = D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION,
                   .max_texture_layers = D3D12_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION,
                   .max_dispatch_groups = 65535,
                   .max_group_threads = 1024,
                   .max_shared_bytes = 32768,
                   .subgroup_size = 1,
                   .subpixel_bits = 8},
    };
    if (desc->Flags & DXGI_ADAPTER_FLAG_SOFTWARE || desc->VendorId == VENDOR_MESA)
        info.kind = SCREE_DEVICE_SOFTWARE;
    WideCharToMultiByte(CP_UTF8, 0, desc->Description, -1, info.name, sizeof info.name - 1, NULL, NULL);
    return info;
}

static void try_adapter(Adapters *adapters, IDXGIAdapter1 *adapter, PFN_D3D12_CREATE_DEVICE create_device) {
    DXGI_ADAPTER_DESC1 desc;
    Adapter found = {0};
    if (FAILED(IDXGIAdapter1_GetDesc1(adapter, &desc)) ||
        FAILED(create_device((IUnknown *)adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&found.device)))
        return;
    found.info = describe(found.device, &desc);
    ADAPTERS_INSERT(adapters->items, adapters->count, found);
}

static ScreeResult find_adapters(Adapters *out) {
    LibraryFunction create_factory, create_device;
    TRY(library_function("dxgi.dll", "CreateDXGIFactory1", &create_factory));
    TRY(library_function("d3d12.dll", "D3D12CreateDevice", &create_device));
    TRY(d3d_check(((HRESULT(WINAPI *)(REFIID, void **))create_factory)(&IID_IDXGIFactory4, (void **)&out->factory),
                  "start DXGI"));
    IDXGIAdapter1 *adapter;
    for (uint32_t i = 0; i < MAX_ADAPTERS && SUCCEEDED(IDXGIFactory4_EnumAdapters1(out->factory, i, &adapter)); i++) {
        try_adapter(out, adapter, (PFN_D3D12_CREATE_DEVICE)create_device);
        RELEASE(adapter);
    }
    return out->count ? SCREE_OK : FAIL(SCREE_ERROR_UNSUPPORTED, "no graphics driver here supports Direct3D 12");
}

static void release_adapters(const Adapters *adapters) {
    for (uint32_t i = 0; i < adapters->count; i++)
        RELEASE(adapters->items[i].device);
    RELEASE(adapters->factory);
}

ScreeResult d3d_list(ScreeDeviceInfo *infos, uint32_t capacity, uint32_t *count) {
    Adapters adapters = {0};
    ScreeResult result = find_adapters(&adapters);
    for (uint32_t i = 0; i < MIN(adapters.count, capacity); i++)
        infos[i] = adapters.items[i].info;
    *count = adapters.count;
    release_adapters(&adapters);
    return result;
}

ScreeResult d3d_open_adapter(Gpu *gpu, uint32_t index, ScreeDeviceInfo *info) {
    Adapters adapters = {0};
    ScreeResult result = find_adapters(&adapters);
    if (result == SCREE_OK)
        result = adapters_check_index(index, adapters.count);
    if (result == SCREE_OK) {
        *info = adapters.items[index].info;
        gpu->device = adapters.items[index].device;
        gpu->factory = adapters.factory;
        adapters.items[index].device = NULL;
        adapters.factory = NULL;
    }
    release_adapters(&adapters);
    return result;
}
