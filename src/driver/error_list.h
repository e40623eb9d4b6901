/* Every error code of the runtime, with our own description of it. */
#ifndef DRIVER_ERROR_LIST_H
#define DRIVER_ERROR_LIST_H

/* clang-format off */
#define EVERY_ERROR(X) \
    X(cudaSuccess, "no error") \
    X(cudaErrorInvalidValue, "an argument is out of range") \
    X(cudaErrorMemoryAllocation, "memory is exhausted") \
    X(cudaErrorInitializationError, "the driver could not be initialised in this process") \
    X(cudaErrorCudartUnloading, "the process is exiting and the driver has shut down") \
    X(cudaErrorProfilerDisabled, "profiling is off for this run") \
    X(cudaErrorProfilerNotInitialized, "the profiler was not set up") \
    X(cudaErrorProfilerAlreadyStarted, "the profiler is running already") \
    X(cudaErrorProfilerAlreadyStopped, "the profiler has stopped already") \
    X(cudaErrorInvalidConfiguration, "the device cannot run a launch of this shape") \
    X(cudaErrorVersionTranslation, \
      "the arguments cannot be put in a form that this driver knows") \
    X(cudaErrorInvalidPitchValue, "the pitch is out of range, or less than the width") \
    X(cudaErrorInvalidSymbol, "the address is not that of a registered device variable") \
    X(cudaErrorInvalidHostPointer, "the host pointer is not usable") \
    X(cudaErrorInvalidDevicePointer, "the device pointer is not usable") \
    X(cudaErrorInvalidTexture, "the texture is not usable") \
    X(cudaErrorInvalidTextureBinding, "the texture is bound wrongly") \
    X(cudaErrorInvalidChannelDescriptor, "the channel description names no supported format") \
    X(cudaErrorInvalidMemcpyDirection, "the kind of copy is not valid here") \
    X(cudaErrorAddressOfConstant, "the address of a constant variable was taken") \
    X(cudaErrorTextureFetchFailed, "a texture could not be read") \
    X(cudaErrorTextureNotBound, "the texture is bound to nothing") \
    X(cudaErrorSynchronizationError, "a synchronisation failed") \
    X(cudaErrorInvalidFilterSetting, \
      "linear filtering needs a texture that reads as floating point") \
    X(cudaErrorInvalidNormSetting, "this format cannot be read as normalised floating point") \
    X(cudaErrorMixedDeviceExecution, "device code and emulated code were mixed") \
    X(cudaErrorNotYetImplemented, "the call has no implementation") \
    X(cudaErrorMemoryValueTooLarge, "an emulated pointer needs more than 32 bits") \
    X(cudaErrorStubLibrary, "libcuda.so.1 is the toolkit's link-time stub, not a driver") \
    X(cudaErrorInsufficientDriver, \
      "no CUDA driver was found, or it is older than this runtime needs") \
    X(cudaErrorCallRequiresNewerDriver, "the installed driver is too old for this call") \
    X(cudaErrorInvalidSurface, "the surface is not usable") \
    X(cudaErrorDuplicateVariableName, "two device variables have one name") \
    X(cudaErrorDuplicateTextureName, "two textures have one name") \
    X(cudaErrorDuplicateSurfaceName, "two surfaces have one name") \
    X(cudaErrorDevicesUnavailable, "every device is busy or barred from use") \
    X(cudaErrorIncompatibleDriverContext, \
      "this call needs a primary context, and another kind is current") \
    X(cudaErrorMissingConfiguration, "a kernel was called without a launch configuration") \
    X(cudaErrorPriorLaunchFailure, "an earlier launch failed") \
    X(cudaErrorLaunchMaxDepthExceeded, "device-side launches are nested too deeply") \
    X(cudaErrorLaunchFileScopedTex, \
      "a kernel launched from the device uses a file-scope texture") \
    X(cudaErrorLaunchFileScopedSurf, \
      "a kernel launched from the device uses a file-scope surface") \
    X(cudaErrorSyncDepthExceeded, "a device-side synchronisation is nested too deeply") \
    X(cudaErrorLaunchPendingCountExceeded, "too many device-side launches are pending") \
    X(cudaErrorInvalidDeviceFunction, "the function is not a registered kernel") \
    X(cudaErrorNoDevice, "no CUDA device is visible") \
    X(cudaErrorInvalidDevice, "there is no device with this number") \
    X(cudaErrorDeviceNotLicensed, "the device lacks a licence") \
    X(cudaErrorSoftwareValidityNotEstablished, "the self-tests of the software did not pass") \
    X(cudaErrorStartupFailure, "the runtime could not start") \
    X(cudaErrorInvalidKernelImage, "the device code is malformed") \
    X(cudaErrorDeviceUninitialized, "the thread has no usable context") \
    X(cudaErrorMapBufferObjectFailed, "mapping the buffer failed") \
    X(cudaErrorUnmapBufferObjectFailed, "unmapping the buffer failed") \
    X(cudaErrorArrayIsMapped, "the array is still mapped") \
    X(cudaErrorAlreadyMapped, "the resource is mapped already") \
    X(cudaErrorNoKernelImageForDevice, \
      "the program holds no code for this device's architecture") \
    X(cudaErrorAlreadyAcquired, "the resource is acquired already") \
    X(cudaErrorNotMapped, "the resource is not mapped") \
    X(cudaErrorNotMappedAsArray, "the resource is mapped, but not as an array") \
    X(cudaErrorNotMappedAsPointer, "the resource is mapped, but not as a pointer") \
    X(cudaErrorECCUncorrectable, "device memory has an error that ECC cannot repair") \
    X(cudaErrorUnsupportedLimit, "the device has no such limit") \
    X(cudaErrorDeviceAlreadyInUse, "another thread has exclusive use of the device") \
    X(cudaErrorPeerAccessUnsupported, "these devices cannot reach each other's memory") \
    X(cudaErrorInvalidPtx, "the PTX did not compile") \
    X(cudaErrorInvalidGraphicsContext, "the graphics context is not usable") \
    X(cudaErrorNvlinkUncorrectable, "NVLink had an error that cannot be repaired") \
    X(cudaErrorJitCompilerNotFound, "the driver's PTX compiler is missing") \
    X(cudaErrorUnsupportedPtxVersion, "the PTX is newer than the driver") \
    X(cudaErrorJitCompilationDisabled, "compiling PTX at run time is switched off") \
    X(cudaErrorUnsupportedExecAffinity, "the device lacks this kind of execution affinity") \
    X(cudaErrorUnsupportedDevSideSync, "the device cannot synchronise from device code") \
    X(cudaErrorContained, "a device fault was contained, and the process must restart") \
    X(cudaErrorInsufficientLoaderVersion, "the driver's loader is too old for this device code") \
    X(cudaErrorInvalidSource, "the kernel's source is malformed") \
    X(cudaErrorFileNotFound, "the file does not exist") \
    X(cudaErrorSharedObjectSymbolNotFound, "a shared object lacks a symbol") \
    X(cudaErrorSharedObjectInitFailed, "a shared object could not start") \
    X(cudaErrorOperatingSystem, "a system call failed") \
    X(cudaErrorInvalidResourceHandle, "the handle is not valid") \
    X(cudaErrorIllegalState, "the object is in the wrong state for this call") \
    X(cudaErrorLossyQuery, "the answer would leave out information") \
    X(cudaErrorSymbolNotFound, "nothing has this name") \
    X(cudaErrorNotReady, "the work has not finished yet") \
    X(cudaErrorIllegalAddress, "a kernel used an address that it may not") \
    X(cudaErrorLaunchOutOfResources, \
      "the launch needs more registers or other resources than there are") \
    X(cudaErrorLaunchTimeout, "a kernel ran too long and was stopped") \
    X(cudaErrorLaunchIncompatibleTexturing, "the launch mixes texturing modes") \
    X(cudaErrorPeerAccessAlreadyEnabled, "peer access is on already") \
    X(cudaErrorPeerAccessNotEnabled, "peer access is not on") \
    X(cudaErrorSetOnActiveProcess, "this cannot be changed once the device is in use") \
    X(cudaErrorContextIsDestroyed, "the context no longer exists") \
    X(cudaErrorAssert, "an assertion failed in device code") \
    X(cudaErrorTooManyPeers, "the device cannot take another peer") \
    X(cudaErrorHostMemoryAlreadyRegistered, \
      "the host range is registered already, in whole or in part") \
    X(cudaErrorHostMemoryNotRegistered, "the host range is not registered") \
    X(cudaErrorHardwareStackError, "a kernel overran or corrupted its stack") \
    X(cudaErrorIllegalInstruction, "a kernel ran an instruction that it may not") \
    X(cudaErrorMisalignedAddress, "a kernel used a misaligned address") \
    X(cudaErrorInvalidAddressSpace, "a kernel used an address from the wrong memory space") \
    X(cudaErrorInvalidPc, "a kernel jumped to a bad address") \
    X(cudaErrorLaunchFailure, "a kernel faulted") \
    X(cudaErrorCooperativeLaunchTooLarge, \
      "the blocks of a cooperative launch do not all fit at once") \
    X(cudaErrorTensorMemoryLeak, "a kernel ended without freeing its tensor memory") \
    X(cudaErrorNotPermitted, "the call is not allowed here") \
    X(cudaErrorNotSupported, "the device or system cannot do this") \
    X(cudaErrorSystemNotReady, "the system is not ready for CUDA work") \
    X(cudaErrorSystemDriverMismatch, \
      "the kernel module and the driver library differ in version") \
    X(cudaErrorCompatNotSupportedOnDevice, "forward compatibility does not cover this device") \
    X(cudaErrorMpsConnectionFailed, "the MPS server cannot be reached") \
    X(cudaErrorMpsRpcFailure, "a request to the MPS server failed") \
    X(cudaErrorMpsServerNotReady, "the MPS server is not taking clients") \
    X(cudaErrorMpsMaxClientsReached, "the MPS server has no room for another client") \
    X(cudaErrorMpsMaxConnectionsReached, "the MPS server has no room for another connection") \
    X(cudaErrorMpsClientTerminated, "the MPS server ended this client") \
    X(cudaErrorCdpNotSupported, "dynamic parallelism is not available in this configuration") \
    X(cudaErrorCdpVersionMismatch, "two versions of dynamic parallelism were mixed") \
    X(cudaErrorStreamCaptureUnsupported, "the call is not allowed during a capture") \
    X(cudaErrorStreamCaptureInvalidated, "an earlier error spoiled the capture") \
    X(cudaErrorStreamCaptureMerge, "the call would join two captures") \
    X(cudaErrorStreamCaptureUnmatched, "the capture began in another stream") \
    X(cudaErrorStreamCaptureUnjoined, "a stream forked from the capture has not rejoined it") \
    X(cudaErrorStreamCaptureIsolation, \
      "the call would make captured work depend on work outside the capture") \
    X(cudaErrorStreamCaptureImplicit, \
      "the legacy stream cannot be used while a blocking stream captures") \
    X(cudaErrorCapturedEvent, "the event was last recorded in a capture") \
    X(cudaErrorStreamCaptureWrongThread, "the capture began in another thread") \
    X(cudaErrorTimeout, "the wait ran out of time") \
    X(cudaErrorGraphExecUpdateFailure, "the graph changed in a way that an update cannot follow") \
    X(cudaErrorExternalDevice, "a device outside CUDA reported a failure") \
    X(cudaErrorInvalidClusterSize, "the cluster size is not valid for this launch") \
    X(cudaErrorFunctionNotLoaded, "the function has not been loaded") \
    X(cudaErrorInvalidResourceType, "the resource is of the wrong type") \
    X(cudaErrorInvalidResourceConfiguration, "the resources cannot be divided in this way") \
    X(cudaErrorStreamDetached, "the stream's context has been destroyed") \
    X(cudaErrorGraphRecaptureFailure, "the recaptured work does not fit the graph") \
    X(cudaErrorFabricNotReady, "the fabric between devices is not ready") \
    X(cudaErrorUnknown, "an unidentified failure") \
    X(cudaErrorApiFailureBase, "an unidentified driver failure")
/* clang-format on */

#endif
