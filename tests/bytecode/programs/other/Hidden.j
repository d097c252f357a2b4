; Not public.
.class other/Hidden
