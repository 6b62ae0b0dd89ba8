#include <stdio.h>

#include "square.h"

int main(void) {
  printf("7 squared is %d\n", square(7));
  return square(7) != 49;
}
