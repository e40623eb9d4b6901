/* Describes a struct whose fields each come from one integer attribute of the driver. */
#ifndef RUNTIME_ATTRIBUTE_FIELDS_H
#define RUNTIME_ATTRIBUTE_FIELDS_H

#include <stddef.h>
#include <string.h>

typedef struct {
    unsigned short offset;
    unsigned char size; /* of an int or a size_t */
    unsigned char attribute;
} AttributeField;

#define ATTRIBUTE_FIELD(type, field, attribute) \
    {offsetof(type, field), sizeof((type *)NULL)->field, attribute}

static inline void store_attribute(void *object, const AttributeField *field, int value) {
    const size_t wide = (size_t)value;
    const void *source = field->size == sizeof wide ? (const void *)&wide : (const void *)&value;
    memcpy((char *)object + field->offset, source, field->size);
}

#endif
