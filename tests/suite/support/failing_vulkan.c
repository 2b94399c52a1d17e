/* Stands in front of the Vulkan loader, as libvulkan.so.1, and loses the device or the surface on request.
 *
 * A file in the current folder that is named as a function below holds `CALLS RESULT`. Once a frame has made that many
 * calls, its next one gives that VkResult and removes the file. As with a real driver, what is lost stays lost. */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan.h>

#define REAL(name) ((PFN_##name)real_function(instance, #name))

static PFN_vkGetInstanceProcAddr real_function;
static VkInstance instance;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The newest of each, and what has befallen them. */
static VkDevice device;
static VkSurfaceKHR surface;
static VkResult device_state, surface_state;

/* Frames are told apart by their presents. */
static int frame;

typedef struct {
    int frame, calls;
} Count;

static VkResult requested(const char *function, Count *count) {
    if (count->frame != frame) *count = (Count){.frame = frame};
    const int before = count->calls++;
    if (!strcmp(function, "vkQueuePresentKHR")) frame++;

    FILE *file = fopen(function, "r");
    if (!file) return VK_SUCCESS;
    int calls = 0, result = VK_SUCCESS;
    const int is_due = fscanf(file, "%d %d", &calls, &result) == 2 && before == calls;
    fclose(file);
    return is_due && !remove(function) ? (VkResult)result : VK_SUCCESS;
}

/* `owner` is a device, one of its queues or null, and `used` a surface or null. */
static VkResult failure(const char *function, Count *count, const void *owner, VkSurfaceKHR used) {
    pthread_mutex_lock(&lock);
    VkResult result = requested(function, count);
    if (result == VK_ERROR_DEVICE_LOST && owner) {
        /* A lost device has stopped, so its objects may be freed with no wait. */
        REAL(vkDeviceWaitIdle)(device);
        device_state = result;
    } else if (result == VK_ERROR_SURFACE_LOST_KHR || result == VK_ERROR_OUT_OF_DATE_KHR) {
        surface_state = result;
    }
    /* A device and its queues start with the same pointer, to the loader's table. */
    if (!result && owner && device && !memcmp(owner, device, sizeof(void *))) result = device_state;
    if (!result && used && used == surface) result = surface_state;
    pthread_mutex_unlock(&lock);
    return result;
}

#define FAILING(name, owner, used, parameters, arguments)                      \
    static VkResult failing_##name parameters {                                \
        static Count count;                                                    \
        const VkResult result = failure(#name, &count, owner, used);           \
        return result ? result : REAL(name) arguments;                         \
    }

/* Of a surface's states, only a loss outlasts its swapchain. */
#define IF_LOST(used) (surface_state == VK_ERROR_SURFACE_LOST_KHR ? (used) : VK_NULL_HANDLE)

FAILING(vkQueueSubmit, q, VK_NULL_HANDLE, (VkQueue q, uint32_t n, const VkSubmitInfo *s, VkFence f), (q, n, s, f))
FAILING(vkQueueWaitIdle, q, VK_NULL_HANDLE, (VkQueue q), (q))
FAILING(vkDeviceWaitIdle, d, VK_NULL_HANDLE, (VkDevice d), (d))
FAILING(vkWaitSemaphores, d, VK_NULL_HANDLE, (VkDevice d, const VkSemaphoreWaitInfo *w, uint64_t t), (d, w, t))
FAILING(vkGetSemaphoreCounterValue, d, VK_NULL_HANDLE, (VkDevice d, VkSemaphore s, uint64_t *v), (d, s, v))
FAILING(vkCreateImageView, NULL, VK_NULL_HANDLE,
        (VkDevice d, const VkImageViewCreateInfo *i, const VkAllocationCallbacks *a, VkImageView *v), (d, i, a, v))
FAILING(vkQueuePresentKHR, q, surface, (VkQueue q, const VkPresentInfoKHR *p), (q, p))
FAILING(vkAcquireNextImageKHR, d, surface,
        (VkDevice d, VkSwapchainKHR c, uint64_t t, VkSemaphore s, VkFence f, uint32_t *i), (d, c, t, s, f, i))
FAILING(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, NULL, IF_LOST(s),
        (VkPhysicalDevice p, VkSurfaceKHR s, VkSurfaceCapabilitiesKHR *c), (p, s, c))
FAILING(vkCreateSwapchainKHR, d, IF_LOST(i->surface),
        (VkDevice d, const VkSwapchainCreateInfoKHR *i, const VkAllocationCallbacks *a, VkSwapchainKHR *c), (d, i, a, c))
FAILING(vkCreateDevice, NULL, VK_NULL_HANDLE,
        (VkPhysicalDevice p, const VkDeviceCreateInfo *i, const VkAllocationCallbacks *a, VkDevice *d), (p, i, a, d))

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *made) {
    const VkResult result = failing_vkCreateDevice(physical, info, allocator, made);
    if (!result) device = *made, device_state = VK_SUCCESS;
    return result;
}

static VkResult create_swapchain(VkDevice owner, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *made) {
    const VkResult result = failing_vkCreateSwapchainKHR(owner, info, allocator, made);
    if (!result) surface = info->surface, surface_state = VK_SUCCESS;
    return result;
}

/* The next one may get the same handle. */
static void destroy_surface(VkInstance owner, VkSurfaceKHR gone, const VkAllocationCallbacks *allocator) {
    if (gone == surface) surface = VK_NULL_HANDLE;
    REAL(vkDestroySurfaceKHR)(owner, gone, allocator);
}

static PFN_vkVoidFunction device_function(VkDevice owner, const char *name);

static PFN_vkVoidFunction ours_or(PFN_vkVoidFunction real, const char *name) {
#define AS(known, ours) \
    if (real && !strcmp(name, #known)) return (PFN_vkVoidFunction)ours
#define OURS(known) AS(known, failing_##known)
    OURS(vkQueueSubmit);
    OURS(vkQueueWaitIdle);
    OURS(vkDeviceWaitIdle);
    OURS(vkWaitSemaphores);
    OURS(vkGetSemaphoreCounterValue);
    OURS(vkCreateImageView);
    OURS(vkQueuePresentKHR);
    OURS(vkAcquireNextImageKHR);
    OURS(vkGetPhysicalDeviceSurfaceCapabilitiesKHR);
    AS(vkCreateDevice, create_device);
    AS(vkCreateSwapchainKHR, create_swapchain);
    AS(vkDestroySurfaceKHR, destroy_surface);
    AS(vkGetDeviceProcAddr, device_function);
    return real;
}

static PFN_vkVoidFunction device_function(VkDevice owner, const char *name) {
    return ours_or(REAL(vkGetDeviceProcAddr)(owner, name), name);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance owner, const char *name) {
    /* The name without a version is the real loader's alone. */
    if (!real_function) *(void **)&real_function = dlsym(dlopen("libvulkan.so", RTLD_NOW), "vkGetInstanceProcAddr");
    if (owner) instance = owner;
    return ours_or(real_function(owner, name), name);
}
