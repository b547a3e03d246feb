Date: 06/13/2024,06/14/2024
Units: W/m^2/sr/nm
Channels: 2
Data:
Chan.#	Wvl	Rad. (Ref.)	Rad. (Target)	Reflect. %
1	550.0	3.0E-001	1.2E-002	4.0
2	560.0	3.0E-001	1.5E-002	5.0
