#include "runtime/convert/egl_frame.h"

#include "runtime/convert/channel_format.h"

#include <string.h>

enum {
    MOST_PLANES = 3,
    INTERLEAVED_CHROMA_PLANES = 2
};

/* How many pixels across and down share one sample of the chroma planes. */
static dim3 chroma_cell(cudaEglColorFormat format) {
    switch (format) {
    case cudaEglColorFormatYUV420Planar:
    case cudaEglColorFormatYUV420SemiPlanar:
    case cudaEglColorFormatYVU420SemiPlanar:
    case cudaEglColorFormatY10V10U10_420SemiPlanar:
    case cudaEglColorFormatY12V12U12_420SemiPlanar:
    case cudaEglColorFormatYUV420Planar_ER:
    case cudaEglColorFormatYUV420SemiPlanar_ER:
    case cudaEglColorFormatYVU420Planar_ER:
    case cudaEglColorFormatYVU420SemiPlanar_ER:
    case cudaEglColorFormatYVU420Planar:
    case cudaEglColorFormatYUV420SemiPlanar_2020:
    case cudaEglColorFormatYVU420SemiPlanar_2020:
    case cudaEglColorFormatYUV420Planar_2020:
    case cudaEglColorFormatYVU420Planar_2020:
    case cudaEglColorFormatYUV420SemiPlanar_709:
    case cudaEglColorFormatYVU420SemiPlanar_709:
    case cudaEglColorFormatYUV420Planar_709:
    case cudaEglColorFormatYVU420Planar_709:
    case cudaEglColorFormatY10V10U10_420SemiPlanar_709:
    case cudaEglColorFormatY10V10U10_420SemiPlanar_2020:
    case cudaEglColorFormatY10V10U10_420SemiPlanar_ER:
    case cudaEglColorFormatY10V10U10_420SemiPlanar_709_ER:
    case cudaEglColorFormatY12V12U12_420SemiPlanar_ER:
    case cudaEglColorFormatY12V12U12_420SemiPlanar_709_ER:
        return (dim3){2, 2, 1};
    case cudaEglColorFormatYUV422Planar:
    case cudaEglColorFormatYUV422SemiPlanar:
    case cudaEglColorFormatYVU422SemiPlanar:
    case cudaEglColorFormatYUV422Planar_ER:
    case cudaEglColorFormatYUV422SemiPlanar_ER:
    case cudaEglColorFormatYVU422Planar_ER:
    case cudaEglColorFormatYVU422SemiPlanar_ER:
    case cudaEglColorFormatYVU422Planar:
    case cudaEglColorFormatY10V10U10_422SemiPlanar_2020:
    case cudaEglColorFormatY10V10U10_422SemiPlanar:
    case cudaEglColorFormatY10V10U10_422SemiPlanar_709:
        return (dim3){2, 1, 1};
    default:
        return (dim3){1, 1, 1};
    }
}

Status to_driver_frame(const cudaEglFrame *from, DriverEglFrame *to) {
    const cudaEglPlaneDesc *first = &from->planeDesc[0];
    unsigned channels = 0;
    CUarray_format format = 0;
    TRY(to_driver_format(&first->channelDesc, &format, &channels));
    if (from->planeCount > MOST_PLANES || (unsigned)from->frameType > cudaEglFrameTypePitch)
        return cudaErrorInvalidValue;
    *to = (DriverEglFrame){
        .width = first->width,
        .height = first->height,
        .depth = first->depth,
        .pitch = first->pitch,
        .plane_count = from->planeCount,
        .channels = first->numChannels,
        .type = from->frameType,
        .colour_format = from->eglColorFormat,
        .format = format,
    };
    for (unsigned plane = 0; plane < from->planeCount; plane++)
        to->planes[plane] = from->frameType == cudaEglFrameTypeArray
                                ? (void *)from->frame.pArray[plane]
                                : from->frame.pPitch[plane].ptr;
    return cudaSuccess;
}

static Status describe_plane(const DriverEglFrame *frame, unsigned index, cudaEglPlaneDesc *plane) {
    *plane = (cudaEglPlaneDesc){.width = frame->width,
                                .height = frame->height,
                                .depth = frame->depth,
                                .pitch = frame->pitch,
                                .numChannels = frame->channels};
    unsigned channels = frame->channels;
    if (index > 0) {
        const dim3 cell = chroma_cell(frame->colour_format);
        channels = frame->plane_count == INTERLEAVED_CHROMA_PLANES ? 2 : 1;
        plane->width /= cell.x;
        plane->height /= cell.y;
        plane->pitch /= cell.x;
    }
    return from_driver_format(frame->format, channels, &plane->channelDesc);
}

Status from_driver_frame(const DriverEglFrame *from, cudaEglFrame *to) {
    memset(to, 0, sizeof *to);
    to->planeCount = from->plane_count;
    to->frameType = from->type;
    to->eglColorFormat = from->colour_format;
    for (unsigned index = 0; index < from->plane_count && index < MOST_PLANES; index++) {
        cudaEglPlaneDesc *plane = &to->planeDesc[index];
        TRY(describe_plane(from, index, plane));
        if (from->type == cudaEglFrameTypeArray)
            to->frame.pArray[index] = from->planes[index];
        else
            to->frame.pPitch[index] = (struct cudaPitchedPtr){from->planes[index], plane->pitch,
                                                              plane->width, plane->height};
    }
    return cudaSuccess;
}
