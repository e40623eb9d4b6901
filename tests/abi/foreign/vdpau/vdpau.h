/* Just enough of VDPAU for NVIDIA's interop headers to compile. */
#ifndef _VDPAU_H
#define _VDPAU_H
typedef unsigned int VdpDevice;
typedef unsigned int VdpVideoSurface;
typedef unsigned int VdpOutputSurface;
typedef int VdpGetProcAddress(VdpDevice, unsigned int, void **);
#endif
