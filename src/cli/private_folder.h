/* A folder in which no other user can change anything. */
#ifndef CLI_PRIVATE_FOLDER_H
#define CLI_PRIVATE_FOLDER_H

/* Creates it if need be. Its name begins with `stem`, and its path is fit for a search path.
   Returns NULL if there is no safe place to write. */
const char *private_folder(const char *stem);

#endif
